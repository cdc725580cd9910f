"""Grades as plain data: what is saved for each piece of work, and each student's row."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from forest_kata.classroom.folder import Record
from forest_kata.classroom.grading import Grade
from forest_kata.classroom.likeness import likeness_flags
from forest_kata.classroom.scoring import Mark, total
from forest_kata.classroom.submissions import Obstacle, Submission, Work
from forest_kata.classroom.terms import Terms
from forest_kata.course.stages import CORE, STAGES
from forest_kata.views.console import safe
from forest_kata.views.feedback import feedback_text
from forest_kata.views.json_report import FORMAT, report_json

Row = dict[str, Any]
_MAX_NOTE = 200


def record_of(result: Grade | Obstacle) -> Record:
    if isinstance(result, Obstacle):
        return {"row": _obstacle_row(result), "feedback": result.message, "shapes": {}}
    report = result.report
    untouched = all(report[stage.id].status == "not_started" for stage in CORE)
    charged = [mark.problem for mark in result.marks if mark.problem and mark.charged]
    named = [problem.diagnosis.name for problem in charged if problem.diagnosis]
    first = report.problem
    row = {
        "score": total(result.marks),
        "status": "passed" if report.complete else "not_started" if untouched else "failed",
        "note": first and (first.diagnosis.name if first.diagnosis else first.message[:_MAX_NOTE]),
        "mistakes": list(dict.fromkeys(named)),
        "rules": [_mark_json(mark) for mark in result.marks],
        **report_json(report),
    }
    return {"row": row, "feedback": feedback_text(result), "shapes": result.shapes}


def class_rows(
    submissions: Sequence[Submission], records: Mapping[Work, Record], terms: Terms
) -> list[tuple[Row, str]]:
    """Each person's row and feedback. Members of a group get one each."""
    shapes = [records[submission.work]["shapes"] for submission in submissions]
    rows = []
    for submission, alike in zip(submissions, likeness_flags(submissions, shapes), strict=True):
        record = records[submission.work]
        unread = ["a file was not read"] if submission.work.troubles else []
        facts = {
            "max_score": terms.settings.max_score,
            "flags": [*submission.notes, *unread, *alike],
            "unread": list(submission.work.troubles),
        }
        for person in submission.people:
            row = {"student": person.name, "id": person.id} | facts | record["row"]
            rows.append((row, record["feedback"]))
    return rows


def class_json(rows: list[Row], terms: Terms) -> dict[str, Any]:
    guards, settings = terms.guards, terms.settings
    return {
        "format": FORMAT,
        "seed": terms.seed,
        "versions": terms.versions,
        "settings": {"points": settings.points, "limits": asdict(settings.limits)},
        "confinement": asdict(guards) | {"not_in_force": guards.missing},
        "submissions": rows,
    }


def one_line(text: str) -> str:
    """A name can hold line breaks, with which it could pose as another row."""
    return safe(" ".join(text.split())).plain


def score_text(row: Row) -> str:
    return "no score" if row["score"] is None else f"{row['score']:g} / {row['max_score']:g}"


def _obstacle_row(obstacle: Obstacle) -> Row:
    """Work that could not be judged has no score: a 0 would be a verdict."""
    nothing = dict.fromkeys(("stage", "function", "diagnosis", "file", "line"))
    return {
        "score": 0 if obstacle.status == "no_code" else None,
        "status": obstacle.status,
        "note": obstacle.message,
        "mistakes": [],
        "rules": [],
        "format": FORMAT,
        "complete": False,
        "stages": [{"id": stage, "status": "not_started"} for stage in STAGES],
        "problem": nothing | {"message": obstacle.message},
        "statistics": None,
    }


def _mark_json(mark: Mark) -> dict[str, Any]:
    return {
        "id": mark.rule,
        "group": mark.group,
        "points": mark.points,
        "max_points": mark.max_points,
        "passed": mark.problem is None,
        "charged_to": mark.charged_to,
    }
