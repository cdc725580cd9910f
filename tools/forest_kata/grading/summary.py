"""A report as the plain data that `check --json` prints, and that a class's rows hold."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TypedDict

from forest_kata.checking.report import Bug, Report
from forest_kata.checking.snippet import call_text, snippet
from forest_kata.course.paths import short_path
from forest_kata.course.stages import RULES
from forest_kata.files import FORMAT
from forest_kata.grading.marks import Rubric, tidy


class StageSummary(TypedDict):
    id: str
    status: str


class BugSummary(TypedDict):
    function: str
    mistake: str | None
    title: str
    stage: str
    """The one that teaches the rule."""
    file: str | None
    cell: int | None
    line: int | None
    cost: float


class ProblemSummary(TypedDict, total=False):
    stage: str | None
    function: str | None
    message: str
    diagnosis: str | None
    mistake: str | None
    file: str | None
    cell: int | None
    line: int | None
    call: str | None
    got: str | None
    expected: str | None
    printed: str
    reproduce: str | None


class Summary(TypedDict):
    format: int
    complete: bool
    seed: int
    stages: list[StageSummary]
    problem: ProblemSummary | None
    bugs: list[BugSummary]
    statistics: list[dict[str, Any]] | None


def summary_of(report: Report, bugs: Sequence[Bug], rubric: Rubric) -> Summary:
    taken = rubric.deductions(report.bugs)
    return {
        "format": FORMAT,
        "complete": report.complete,
        "seed": report.seed,
        "stages": [{"id": result.id, "status": result.status} for result in report.stages],
        "problem": _problem(report, report.problem) if report.problem else None,
        "bugs": [_bug(report, bug, sum(taken[bug].values())) for bug in bugs],
        "statistics": [asdict(forest) for forest in report.statistics] or None,
    }


def _bug(report: Report, bug: Bug, cost: float) -> BugSummary:
    place = report.where(bug)
    return {
        "function": bug.function,
        "mistake": bug.known.id if bug.known else None,
        "title": bug.title,
        "stage": RULES[bug.rules[0]].stage,
        "file": short_path(place.file) if place else None,
        "cell": bug.place.cell if bug.place else None,
        "line": bug.place.line if bug.place else None,
        "cost": tidy(cost),
    }


def _problem(report: Report, bug: Bug) -> ProblemSummary:
    failure, known, place = bug.failure, bug.known, report.where(bug)
    return {
        "stage": bug.stage,
        "function": bug.function,
        "message": failure.message,
        "diagnosis": f"{known.says} {known.why}" if known else None,
        "mistake": known.id if known else None,
        "file": short_path(place.file) if place else None,
        "cell": place.cell if place else None,
        "line": place.line if place else None,
        "call": call_text(failure) or None,
        "got": failure.got or None,
        "expected": failure.expected or None,
        "printed": failure.reply.printed,
        "reproduce": snippet(bug, report.solution) or None,
    }
