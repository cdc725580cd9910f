"""A grade as Gradescope's results.json."""

from typing import Any

from forest_kata.classroom.grading import Grade
from forest_kata.classroom.scoring import Mark, total
from forest_kata.classroom.submissions import Obstacle
from forest_kata.views.feedback import mark_text, rule_title

# The default format is HTML, which would let a student's output be markup.
_AS_TEXT = {"output_format": "text", "visibility": "visible"}


def gradescope_results(result: Grade | Obstacle) -> dict[str, Any]:
    if isinstance(result, Obstacle):
        return {"score": 0, "output": result.message, "tests": [], **_AS_TEXT}
    passed = [stage.id for stage in result.report.stages if stage.status == "passed"]
    return {
        "score": total(result.marks),
        "output": f"Stages passed: {', '.join(passed) or 'none'}.",
        "tests": [_test(mark) for mark in result.marks],
        **_AS_TEXT,
    }


def _test(mark: Mark) -> dict[str, Any]:
    return {
        "name": rule_title(mark),
        "score": mark.points,
        "max_score": mark.max_points,
        "status": "failed" if mark.problem else "passed",
        "output": mark_text(mark),
        **_AS_TEXT,
    }
