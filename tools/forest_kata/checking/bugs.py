"""Separates a draft's bugs by mending it stage by stage, and names each as if it were alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forest_kata.checking.proof import Prover
from forest_kata.checking.report import Bug, Report
from forest_kata.checking.stage import run_stage
from forest_kata.course.stages import CORE, CORE_FUNCTIONS, STAGES, Stage
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.calls import Runner
from forest_kata.runner.program import Program

MAX_ROUNDS = 6  # of mending in one stage


class BugFinder:
    def __init__(self, report: Report, runners: Sequence[Runner]) -> None:
        self._report = report
        self._program = Program(report.solution, runners)
        """The draft, with all that has been mended so far."""
        self._bugs: list[Bug] = []
        self._searched: set[tuple[str, str]] = set()
        self._proven: set[str] = set()

    def find(self) -> Iterator[tuple[Bug, ...]]:
        """The bugs so far, each time that more are found."""
        for stage in STAGES.values():
            if self._report.only in (None, stage.id):
                yield from self._find_in(stage)
        yield tuple(self._bugs)

    @property
    def _unmended(self) -> list[Bug]:
        return [bug for bug in self._bugs if bug.place is None]

    def _find_in(self, stage: Stage) -> Iterator[tuple[Bug, ...]]:
        charged = {rule for bug in self._bugs if bug.unwritten for rule in bug.rules}
        if charged >= {rule.id for rule in stage.rules} or stage.id in self._proven:
            return
        if stage.combines and self._unmended and all(bug.explained for bug in self._unmended):
            return  # it would only meet those bugs again
        self._supply_for(stage)
        for _ in range(MAX_ROUNDS):
            if (failure := self._first_failure(stage)) is None:
                return
            if not self._mend(failure):
                break
            yield tuple(self._bugs)
            if stage.id in self._proven:
                return
        self._account_for_the_rest(stage)
        yield tuple(self._bugs)

    def _supply_for(self, stage: Stage) -> None:
        """A function that is beyond mending must not spoil the stages that build on it."""
        settled = CORE_FUNCTIONS if stage.bonus else CORE[0].functions
        broken = {bug.function for bug in self._unmended}
        for function in sorted(broken & {*settled} - {*self._program.solution.supplied}):
            self._program = Program(
                self._program.solution.supplying(function), self._program.runners
            )

    def _first_failure(self, stage: Stage) -> Failure | None:
        result = self._report[stage.id]
        is_as_checked = (
            self._program.solution is self._report.solution and result.status != "locked"
        )
        # The combining stages are slow, and a mend that the others have proven will not break them.
        if not (is_as_checked or (stage.combines and result.status == "passed")):
            result = run_stage(stage, self._program, self._report.seed)
        return next(iter(result.failures), None)

    def _mend(self, failure: Failure) -> bool:
        prover = Prover(self._program, failure, self._report.seed, self._report.only)
        key = failure.function, failure.case.exercise if failure.case else ""
        if key in self._searched or not self._is_new(failure):
            return False
        if proof := prover.prove() if prover.has_work_to_mend else prover.renamed():
            self._program = Program(proof.solution, self._program.runners)
            self._bugs += proof.bugs
            self._proven = set(proof.stages)
        if not (proof and proof.may_go_on):
            self._searched.add(key)
        return proof is not None

    def _is_new(self, failure: Failure) -> bool:
        """Or is it a bug that has already defied mending, met again in a later stage?"""
        earlier = [bug for bug in self._unmended if bug.function == failure.function]
        if not all(bug.explained for bug in earlier):
            return False
        names = {bug.known.id for bug in earlier if bug.known}
        return not names or name_failure(self._program, failure) not in {None, *names}

    def _account_for_the_rest(self, stage: Stage) -> None:
        """What no edit mends is named by its behaviour or, failing that, charged rule by rule."""
        failures = run_stage(stage, self._program, self._report.seed, to_the_end=True).failures
        for rule in dict.fromkeys(failure.rule for failure in failures):
            failure = next(failure for failure in failures if failure.rule == rule)
            if not any(rule in bug.rules for bug in self._unmended if bug.unwritten):
                self._add(self._bug_behind(failure, stage))

    def _bug_behind(self, failure: Failure, stage: Stage) -> Bug:
        function = failure.function
        if failure.not_started or self._program.absence(function):
            known = (
                None
                if failure.not_started
                else known_bugs(function).get(name_failure(self._program, failure) or "")
            )
            return Bug(failure, _rules_from(stage, function, failure), known, unwritten=True)
        prover = Prover(self._program, failure, self._report.seed, self._report.only)
        name = prover.mending.not_begun if not prover.has_work_to_mend else None
        name = name or name_failure(self._program, failure)
        known = known_bugs(function)[name] if name else None
        if name and name == prover.mending.not_begun:
            return Bug(failure, _rules_from(stage, function, failure), known, unwritten=True)
        rule = known.rule if known and not known.symptom else None
        return Bug(failure, (rule or failure.rule,), known)

    def _add(self, new: Bug) -> None:
        """Failures with one cause are one bug. So are all of a function's that have none."""
        for at, old in enumerate(self._bugs):
            if old.place or old.function != new.function or old.unwritten or new.unwritten:
                continue
            if old.explained and (
                old.known == new.known or (not new.explained and old.stage == new.stage)
            ):
                return
            if not old.explained and not new.explained:
                self._bugs[at] = replace(old, rules=tuple(dict.fromkeys(old.rules + new.rules)))
                return
        self._bugs.append(new)


def _rules_from(stage: Stage, function: str, failure: Failure) -> tuple[str, ...]:
    """The rules that cannot be met without a function's work for this stage."""
    later = [
        each
        for each in STAGES.values()
        if each.number >= stage.number and function in each.functions
    ]
    return tuple(
        rule.id
        for each in later
        for rule in each.rules
        if each.combines
        or rule.function == function
        or (each.bonus and failure.rule == each.rules[0].id)
    )
