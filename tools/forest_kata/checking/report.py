"""What a check finds: plain data, for the screens and for grading."""

from dataclasses import dataclass
from typing import Literal

from forest_kata.course.paths import GIVEN
from forest_kata.course.stages import CORE, STAGES, STANDING_ALONE
from forest_kata.exercises.common.case import Failure, TextTable
from forest_kata.exercises.common.known_bugs import KnownBug
from forest_kata.lab.regions import Regions
from forest_kata.lab.statistics import Statistics
from forest_kata.runner.solution import Solution, kit_source
from forest_kata.runner.source import Place
from forest_kata.wording import plural

type Status = Literal["passed", "failed", "not_started", "locked", "waiting"]
"""A stage is "waiting" only in a report on a check that is still running."""


@dataclass(frozen=True)
class StageResult:
    id: str
    status: Status
    failures: tuple[Failure, ...] = ()
    statistics: tuple[Statistics, ...] = ()
    regions: Regions | None = None
    findings: tuple[TextTable, ...] = ()
    """What a passing stage has measured for the learner to see."""


@dataclass(frozen=True, eq=False)
class Bug:
    """The cause of one or more failures."""

    failure: Failure
    """The evidence: how the code fails once its other bugs are mended, where they can be."""
    rules: tuple[str, ...]
    """Those that it is charged under: one, unless it is unwritten work or not explained."""
    known: KnownBug | None = None
    place: Place | None = None
    """Its line, once an edit there has been proven to mend it."""
    mended: str = ""
    """That edit, as lines that begin with - and +."""
    unwritten: bool = False

    @property
    def function(self) -> str:
        return self.failure.function

    @property
    def stage(self) -> str:
        return self.failure.stage

    @property
    def explained(self) -> bool:
        return bool(self.unwritten or self.place or (self.known and not self.known.symptom))

    @property
    def has_fixed_cost(self) -> bool:
        return self.explained and not self.unwritten

    @property
    def is_slip(self) -> bool:
        return bool(self.place and self.known and self.known.slip)

    @property
    def title(self) -> str:
        if self.known:
            return self.known.name
        if self.unwritten:
            return f"{self.function} is not written"
        return f"{plural(len(self.rules), 'rule')} broken, cause not found"


@dataclass(frozen=True)
class Report:
    solution: Solution
    stages: tuple[StageResult, ...]
    seed: int
    only: str | None = None
    """The one stage that was asked for, if any."""
    bugs: tuple[Bug, ...] = ()
    """In the order in which to fix them."""
    in_hand: str | None = None
    """The stage that was run first, as the one that the learner is working on."""

    def __getitem__(self, stage: str) -> StageResult:
        return next(result for result in self.stages if result.id == stage)

    @property
    def complete(self) -> bool:
        return all(self[stage.id].status == "passed" for stage in CORE)

    @property
    def current_stage(self) -> StageResult | None:
        """The stage to work on next. An optional one under way comes before a fresh start."""
        unfinished = [result for result in self.stages if result.failures]
        begun = [r for r in unfinished if STAGES[r.id].bonus and r.status == "failed"]
        in_hand = [r for r in unfinished if STAGES[r.id].bonus and r.id == self.in_hand]
        is_free = self.complete or (unfinished and unfinished[0].status == "not_started")
        return next(iter(in_hand + (begun if is_free else []) + unfinished), None)

    @property
    def next_bug(self) -> Bug | None:
        """The current stage's first bug. Until the search has found it, it has no name or line."""
        if self.current_stage is None:
            return None
        failure = self.current_stage.failures[0]
        own = [bug for bug in self.bugs if bug.function == failure.function]
        own = [
            bug for bug in own if STAGES[bug.stage].number >= STAGES[failure.stage].number
        ] or own
        return own[0] if own else Bug(failure, (failure.rule,), unwritten=failure.not_started)

    @property
    def problem(self) -> Bug | None:
        """The one thing to fix. A bonus stage that was never begun is not one."""
        is_optional = (
            self.complete and self.current_stage and self.current_stage.status == "not_started"
        )
        is_taken_up = self.current_stage and self.current_stage.id == self.in_hand
        return None if is_optional and not is_taken_up else self.next_bug

    def is_on_offer(self, result: StageResult) -> bool:
        """Whether a learner should hear of this stage yet."""
        stage = STAGES[result.id]
        if not stage.offered_after:
            return self.complete or not stage.bonus
        return self[stage.offered_after].status == "passed" or result.status in ("passed", "failed")

    def where(self, bug: Bug) -> Place | None:
        """A bug's line or, failing that, where it crashed or where its function begins."""
        others = STANDING_ALONE - {bug.function}
        frames = bug.failure.crash.frames if bug.failure.crash else ()
        frames = tuple(
            frame
            for frame in frames
            if frame.function not in others and frame.file != kit_source(GIVEN).path
        )
        return bug.place or (frames[-1] if frames else self.solution.place_of(bug.function))

    @property
    def bugs_due(self) -> list[Bug]:
        """Without the work that a learner has yet to come to."""
        return [
            bug
            for bug in self.bugs
            if not bug.unwritten or (bug is self.problem and not bug.failure.not_started)
        ]

    @property
    def statistics(self) -> tuple[Statistics, ...]:
        return tuple(forest for result in self.stages for forest in result.statistics)
