"""Separates a draft's bugs: it is mended stage by stage, so that one bug cannot hide the next."""

from collections.abc import Collection, Iterator, Sequence

from forest_kata.checking.mending.edits_as_bugs import with_more
from forest_kata.checking.mending.proof import Proof, mend
from forest_kata.checking.report import Bug, Report
from forest_kata.checking.stage import run_stage
from forest_kata.checking.unmended import with_unmended
from forest_kata.course.stages import STAGES, Stage
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.calls import Runner
from forest_kata.runner.program import Program

MAX_MENDS = 5  # in one stage


class BugFinder:
    def __init__(self, report: Report, runners: Sequence[Runner]) -> None:
        self._report = report
        self._program = Program(report.solution, runners)
        """The draft, with all that has been mended so far."""
        self._bugs: list[Bug] = []
        self._proven: Collection[str] = ()
        """The stages that the latest mend was seen to pass."""

    def find(self) -> Iterator[tuple[Bug, ...]]:
        """The bugs so far, each time that more are found."""
        for stage in filter(self._is_worth_running, STAGES.values()):
            broken = {bug.function for bug in self._unmended}
            self._program = self._program.supplying(broken & stage.builds_on)
            for _ in self._work_through(stage):
                yield tuple(self._bugs)

    def _work_through(self, stage: Stage) -> Iterator[None]:
        """Mend failure after failure, and pause at each find. What is left is named as it is."""
        mends = 0
        while True:
            if (failure := self._first_failure(stage)) is None:
                return
            proof = self._mend(failure) if mends < MAX_MENDS else None
            mends += 1
            if proof:
                self._program = Program(proof.solution, self._program.runners)
                self._bugs, self._proven = with_more(self._bugs, proof.bugs), proof.passed
                yield
            if proof is None or proof.is_partial:
                break
        rest = run_stage(stage, self._program, self._report.seed, to_the_end=True)
        # Code that fails by chance may not fail again, and is wrong all the same.
        failures = rest.failures or (() if proof else (failure,))
        self._bugs = with_unmended(self._bugs, failures, self._program)
        yield

    @property
    def _unmended(self) -> list[Bug]:
        return [bug for bug in self._bugs if bug.place is None]

    def _is_worth_running(self, stage: Stage) -> bool:
        lost = {rule for bug in self._bugs if bug.unwritten for rule in bug.rules}
        if self._report.only not in (None, stage.id) or lost >= {rule.id for rule in stage.rules}:
            return False
        # A stage that tries everything again would only meet the known bugs again.
        return not (stage.combines and self._unmended and all(b.explained for b in self._unmended))

    def _first_failure(self, stage: Stage) -> Failure | None:
        """None if the draft passes as written: what a mend breaks is not its author's bug."""
        result, written = self._report[stage.id], self._report.solution
        if stage.id in self._proven or result.status == "passed":
            return None
        is_locked, is_changed = result.status == "locked", self._program.solution is not written
        if is_locked or is_changed:
            result = run_stage(stage, self._program, self._report.seed)
        if result.failures and is_locked and is_changed:
            as_written = Program(written, self._program.runners)
            if run_stage(stage, as_written, self._report.seed).status == "passed":
                return None
        return next(iter(result.failures), None)

    def _mend(self, failure: Failure) -> Proof | None:
        """Try to mend it, unless it is a bug that could not be mended in an earlier stage."""
        if earlier := [bug for bug in self._unmended if bug.function == failure.function]:
            names = {None, *(bug.known.id for bug in earlier if bug.known)}
            if (
                not all(b.explained for b in earlier)
                or name_failure(self._program, failure) in names
            ):
                return None
        return mend(self._program, failure, self._report.seed, alone=bool(self._report.only))
