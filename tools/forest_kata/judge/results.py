"""What the judge hands to the views and the exports: plain, picklable data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from forest_kata.course.mistakes import Diagnosis
from forest_kata.course.stages import CORE
from forest_kata.lab.statistics import Statistics

_NOT_BEGUN = ("never_splits", "max_features_ignored")
Status = Literal["passed", "failed", "not_started", "locked", "waiting"]
"""A stage is "waiting" only in a report on a check that is still running."""


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Drawing:
    tree: dict[str, Any]
    marked: tuple[str, ...]
    """The way from the root to the node to point at, as "left" and "right"."""
    note: str


@dataclass(frozen=True)
class Evidence:
    got: str = ""
    expected: str = ""
    drawing: Drawing | None = None
    tables: tuple[Table, ...] = ()
    working: tuple[str, ...] = ()
    """Lines of arithmetic."""


@dataclass(frozen=True)
class CodeLine:
    file: str
    line: int
    function: str
    text: str


@dataclass(frozen=True)
class Problem:
    stage: str
    rule: str
    """The rule that the failing test is about. A diagnosis may name a different one."""
    test: str
    function: str
    message: str
    not_started: bool = False
    crashed: bool = False
    """The code gave no answer at all, as opposed to a wrong one."""
    diagnosis: Diagnosis | None = None
    file: str | None = None
    line: int | None = None
    call: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    frames: tuple[CodeLine, ...] = ()
    printed: str = ""
    reproduce: str = ""
    """Python to paste. Empty where it would be too long, or would not show the failure."""
    debugger: str = ""
    """The pytest option that stops at the failure, where there is one."""

    @property
    def hint_topic(self) -> str:
        if self.not_started or (self.diagnosis and self.diagnosis.id in _NOT_BEGUN):
            return f"stage {self.stage}"
        if self.diagnosis is None:
            return self.rule
        return self.diagnosis.rule or ("accident" if self.crashed else self.rule)


@dataclass(frozen=True)
class Outcome:
    """The result of one test."""

    rule: str
    problem: Problem | None = None


@dataclass(frozen=True)
class StageResult:
    id: str
    status: Status
    outcomes: tuple[Outcome, ...] = ()
    statistics: tuple[Statistics, ...] = ()
    findings: tuple[Table, ...] = ()
    """What a passing stage has measured for the learner to see."""

    @property
    def problem(self) -> Problem | None:
        return next((outcome.problem for outcome in self.outcomes if outcome.problem), None)


@dataclass(frozen=True)
class Report:
    stages: tuple[StageResult, ...]
    seed: int
    only: str | None = None
    """The one stage that was asked for, if any."""

    def __getitem__(self, stage: str) -> StageResult:
        return next(result for result in self.stages if result.id == stage)

    @property
    def complete(self) -> bool:
        return all(self[stage.id].status == "passed" for stage in CORE)

    @property
    def current(self) -> StageResult | None:
        """The stage to work on next: after the core, a bonus stage under way comes first."""
        unfinished = [result for result in self.stages if result.problem]
        begun = [result for result in unfinished if result.status == "failed" and self.complete]
        return next(iter(begun + unfinished), None)

    @property
    def problem(self) -> Problem | None:
        """The one thing to fix. A bonus stage that was never begun is not one."""
        current = self.current
        if current is None or (self.complete and current.status == "not_started"):
            return None
        return current.problem

    @property
    def statistics(self) -> tuple[Statistics, ...]:
        return tuple(forest for result in self.stages for forest in result.statistics)
