"""A `Grade` is one student's row, just as grades.json holds it."""

from dataclasses import dataclass, field, fields
from typing import Any, Self, TypedDict

from forest_kata.checking.report import Bug, Report
from forest_kata.course.stages import CORE, STAGES
from forest_kata.files import FORMAT
from forest_kata.grading.intake.submissions import NoVerdict, Person
from forest_kata.grading.likeness import copies_of_reference, shapes_of
from forest_kata.grading.marks import Rubric, group_of, tidy
from forest_kata.grading.review import reasons_to_look
from forest_kata.grading.summary import BugSummary, ProblemSummary, StageSummary, summary_of

_MAX_NOTE = 200


class RuleMark(TypedDict):
    id: str
    group: str
    points: float
    max_points: float
    passed: bool
    charged_to: str | None
    """The rule of the bug that took these points, if it is another."""


class Adjustment(TypedDict):
    """A late penalty, an override, or both."""

    late_penalty: float
    score: float | None
    note: str
    work: str
    """The hash of the files that it was made for."""


@dataclass(frozen=True, kw_only=True)
class Grade:
    student: str = ""
    id: str = ""
    score: float | None
    """None for work that could not be judged, since a 0 would be a verdict."""
    computed_score: float | None
    """Before any adjustment."""
    adjustment: Adjustment | None = None
    max_score: float
    status: str
    note: str | None
    flags: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    bugs: list[BugSummary] = field(default_factory=list)
    rules: list[RuleMark] = field(default_factory=list)
    format: int = FORMAT
    complete: bool = False
    seed: int | None = None
    stages: list[StageSummary]
    problem: ProblemSummary | None
    statistics: list[dict[str, Any]] | None = None
    feedback: str = ""
    """The path of the student's file, within the results."""
    platform: str = ""
    upload_as: str = ""
    """The path of that file in the platform's zip of feedback."""
    handed_in: str = ""
    """The time that the download gives, if any."""
    work: str = ""
    """A hash of the student's files."""
    shapes: dict[str, str] = field(default_factory=dict)
    """For each function, its size and a hash of its structure."""

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> Self:
        row = {"computed_score": row["score"]} | row
        return cls(**{each.name: row[each.name] for each in fields(cls) if each.name in row})

    @property
    def person(self) -> Person:
        return Person(self.student, self.id)

    @property
    def score_text(self) -> str:
        return "no score" if self.score is None else f"{self.score:g} / {self.max_score:g}"


def grade_of(result: Report | NoVerdict, rubric: Rubric) -> Grade:
    """It has no student's name yet, so equal submissions can share it."""
    if isinstance(result, NoVerdict):
        nothing = 0 if result.status == "no_code" else None
        return Grade(
            score=nothing,
            computed_score=nothing,
            max_score=rubric.max_score,
            status=result.status,
            note=result.message,
            review=[result.message],
            stages=[{"id": stage, "status": "not_started"} for stage in STAGES],
            problem={
                "stage": None,
                "function": None,
                "diagnosis": None,
                "file": None,
                "line": None,
                "message": result.message,
            },
        )
    bugs = list(filter(rubric.counts, result.bugs))
    first = result.problem if bugs else None  # a bonus that does not count is no fault
    untouched = all(result[stage.id].status == "not_started" for stage in CORE)
    score = rubric.score(result.bugs)
    flags = reasons_to_look(result.solution, bugs, rubric)
    unexplained = [
        f"not all failures of {b.function} are explained" for b in bugs if not b.explained
    ]
    return Grade(
        score=score,
        computed_score=score,
        max_score=rubric.max_score,
        status="passed" if result.complete else "not_started" if untouched else "failed",
        note=_note(first) if first else None,
        flags=flags + copies_of_reference(result.solution),
        review=list(dict.fromkeys(flags + unexplained)),
        mistakes=list(dict.fromkeys(bug.known.name for bug in bugs if bug.known)),
        rules=_rule_marks(result, rubric),
        shapes=shapes_of(result.solution),
        **summary_of(result, bugs, rubric),
    )


def _note(bug: Bug) -> str:
    return bug.known.name if bug.known else bug.failure.message[:_MAX_NOTE]


def _rule_marks(report: Report, rubric: Rubric) -> list[RuleMark]:
    pairs = rubric.deductions(report.bugs).items()
    broken = {rule for bug in report.bugs for rule in bug.rules}
    return [
        {
            "id": rule,
            "group": group_of(rule),
            "points": tidy(points - sum(cost.get(rule, 0) for _, cost in pairs)),
            "max_points": points,
            "passed": rule not in broken,
            "charged_to": next(
                (b.rules[0] for b, cost in pairs if rule in cost.keys() - broken), None
            ),
        }
        for rule, points in rubric.points.items()
    ]
