"""Turns the tests' outcomes into points, so that one bug is charged once.

A rule earns its points if its tests pass. A failed rule is excused, and keeps them, if it failed
through a bug that another rule is charged for. Because a failing test cannot show what else is
wrong, only code that is seen to work in the main is excused.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from forest_kata.classroom.examination import Examination
from forest_kata.classroom.settings import Settings, tidy
from forest_kata.course.stages import RULES, STAGES
from forest_kata.judge.results import Problem

_STAGE_OF = {rule.id: stage for stage in STAGES.values() for rule in stage.rules}
# A function's first rule is its main job, such as following splits down to a leaf.
_MAIN_RULE = {rule.function: rule.id for rule in reversed(RULES.values())}
_RNG_RULE = "subset_rng"
TOGETHER = "together"
# Counted in the course's own weights, so that what is excused does not depend on the settings.
EXCUSED_PER_POINT_EARNED = 2


@dataclass(frozen=True)
class Mark:
    rule: str
    points: float
    max_points: float
    problem: Problem | None = None
    charged_to: str | None = None
    """For an excused rule, the one that lost points for the same bug."""

    @property
    def group(self) -> str:
        return group_of(self.rule)

    @property
    def charged(self) -> bool:
        return self.problem is not None and self.charged_to is None


def group_of(rule: str) -> str:
    """The function that a rule is about, unless its tests call several."""
    stage = _STAGE_OF[rule]
    return TOGETHER if len(stage.functions) > 1 and not stage.bonus else RULES[rule].function


def total(marks: list[Mark]) -> float:
    return tidy(sum(mark.points for mark in marks))


def mark_rules(examination: Examination, settings: Settings) -> list[Mark]:
    """One mark for each rule that counts, in the order of the course."""
    problems = {o.rule: o.problem for o in reversed(examination.outcomes) if o.problem}
    failed = {rule: problems[rule] for rule in RULES if rule in problems}
    excused = _excused(failed, examination)
    lost = failed.keys() - excused.keys()
    return [
        Mark(rule, 0 if rule in lost else points, points, failed.get(rule), excused.get(rule))
        for rule, points in settings.points.items()
    ]


def _excused(failed: dict[str, Problem], examination: Examination) -> dict[str, str]:
    """Each excused rule, with the rule that is charged in its place."""
    allowance: dict[str, float] = defaultdict(float)
    for rule in RULES:
        if rule not in failed:
            allowance[group_of(rule)] += EXCUSED_PER_POINT_EARNED * RULES[rule].points
    payers = _payers(failed)
    excused: dict[str, str] = {}
    for rule, problem in failed.items():
        payer = payers.get(_bug(problem), rule)
        if payer == rule and group_of(rule) == TOGETHER:
            # These stages try everything again, so they meet any bug that was found before.
            # A forest's poor statistics point at no one function.
            anybody = not problem.call and not problem.crashed
            payer = next(r for r, p in failed.items() if anybody or p.function == problem.function)
        function, points = failed[payer].function, RULES[rule].points
        # The first function is the reference's by now, if the student's own was broken.
        needed = {function, *(_STAGE_OF[rule].functions[1:] if group_of(rule) == TOGETHER else ())}
        works = all(_does_its_main_job(name, failed) for name in needed)
        attempted = _attempted(problem, examination)
        if payer != rule and works and attempted and points <= allowance[function]:
            allowance[function] -= points
            excused[rule] = excused.get(payer, payer)
    return excused


def _does_its_main_job(function: str, failed: dict[str, Problem]) -> bool:
    """Or fails at it only through a mistake that is known to be about something narrower."""
    main = _MAIN_RULE[function]
    return main not in failed or _rule_named(failed[main]) not in (None, main)


def _attempted(problem: Problem, examination: Examination) -> bool:
    draws_elsewhere = _rule_named(problem) == _RNG_RULE
    return not problem.not_started and (draws_elsewhere or problem.stage not in examination.undrawn)


def _rule_named(problem: Problem) -> str | None:
    return problem.diagnosis.rule if problem.diagnosis else None


def _payers(failed: dict[str, Problem]) -> dict[Hashable, str]:
    """For each bug, the rule that its diagnosis names, or else the first that it broke."""
    payers: dict[Hashable, str] = {}
    for rule, problem in failed.items():
        if (bug := _bug(problem)) and (_rule_named(problem) == rule or bug not in payers):
            payers[bug] = rule
    return payers


def _bug(problem: Problem) -> Hashable:
    """What two failures have in common if they are one bug. None where that cannot be told."""
    if problem.diagnosis and problem.diagnosis.rule:
        return problem.function, problem.diagnosis.id
    # Only an exception has a place of its own. A loop is stopped wherever it happens to be.
    raised = problem.frames and problem.debugger == "--pdb"
    return (problem.function, problem.file, problem.line) if raised else None
