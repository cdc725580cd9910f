"""Accounts for failures that no edit mends: by their behaviour or, failing that, rule by rule."""

from collections.abc import Sequence
from dataclasses import replace

from forest_kata.checking.mending.code import Code
from forest_kata.checking.report import Bug
from forest_kata.course.stages import STAGES
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.mending import mending_for
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.program import Program


def with_unmended(bugs: list[Bug], failures: Sequence[Failure], program: Program) -> list[Bug]:
    """The bugs so far, and those behind the first failure of each rule."""
    bugs = list(bugs)
    for rule in dict.fromkeys(failure.rule for failure in failures):
        if not any(bug.unwritten and rule in bug.rules for bug in bugs):
            failure = next(failure for failure in failures if failure.rule == rule)
            earlier = [
                b for b in bugs if b.function == failure.function and not (b.place or b.unwritten)
            ]
            new = _bug_behind(failure, program, earlier)
            if (old := next((old for old in earlier if _have_one_cause(old, new)), None)) is None:
                bugs.append(new)
            elif not old.explained:
                bugs[bugs.index(old)] = replace(old, rules=(*dict.fromkeys(old.rules + new.rules),))
    return bugs


def _bug_behind(failure: Failure, program: Program, earlier: list[Bug]) -> Bug:
    function, mending = failure.function, mending_for(failure)
    is_missing = failure.not_started or bool(program.why_not_callable(function))
    is_missing = is_missing or not Code(program.solution, function).is_begun(mending)
    if is_missing and mending.not_begun:
        name: str | None = mending.not_begun
    elif failure.not_started or (failure.crash and not all(bug.explained for bug in earlier)):
        name = None  # behind a bug that is not understood, a crash is most likely that bug again
    else:
        name = name_failure(program, failure)
    known = known_bugs(function).get(name or "")
    if is_missing or name == mending.not_begun:
        return Bug(failure, _rules_that_need(function, failure), known, unwritten=True)
    rule = known.rule if known and not known.symptom else None
    return Bug(failure, (rule or failure.rule,), known)


def _have_one_cause(old: Bug, new: Bug) -> bool:
    if new.unwritten:
        return False
    if not old.explained:  # all that is not understood in one function counts as one
        return not new.explained
    return old.known == new.known or (not new.explained and old.stage == new.stage)


def _rules_that_need(function: str, failure: Failure) -> tuple[str, ...]:
    """Those of this stage and later ones that cannot be met while the work is missing."""
    if failure.not_started and failure.crash and failure.crash.frames:  # one method of a class
        return (failure.rule,)
    first = STAGES[failure.stage]
    stages = [s for s in STAGES.values() if s.number >= first.number and function in s.functions]
    is_all = first.bonus and function == first.functions[0]  # the others build on the first
    return tuple(
        rule.id
        for stage in stages
        for rule in stage.rules
        if is_all or stage.combines or rule.function == function
    )
