"""A class's rows as gradebook.csv and as grades.json."""

import csv
import io
from dataclasses import asdict
from typing import Any

from forest_kata.course.stages import STAGES
from forest_kata.files import FORMAT
from forest_kata.grading.adjustments import describe
from forest_kata.grading.grade import Grade
from forest_kata.grading.marks import tidy
from forest_kata.grading.setup import Setup
from forest_kata.spreadsheet import as_cell
from forest_kata.ui.lines import one_line

_FORESTS = ("bagging", "forest")  # in the order that the experiment grows them
_STATISTICS = ("oob_error", "held_out_error", "tree_error", "correlation")


def class_json(grades: list[Grade], setup: Setup) -> dict[str, Any]:
    sandbox, settings = setup.sandbox, setup.settings
    guards = ("mechanism", "in_force", "not_in_force")
    return {
        "format": FORMAT,
        "seed": setup.seed,
        "versions": setup.versions,
        "settings": {"points": settings.rubric.points, "limits": asdict(settings.limits)},
        "confinement": {name: getattr(sandbox, name) for name in guards},
        "submissions": [vars(grade) for grade in grades],
    }


def gradebook(grades: list[Grade], setup: Setup) -> bytes:
    columns = [
        *("student", "id", "score", "max_score", "status", "computed_score", "adjustment"),
        *STAGES,
        *(f"{group}_points" for group in setup.settings.rubric.groups),
        *(f"{forest}_{statistic}" for forest in _FORESTS for statistic in _STATISTICS),
        *("flags", "note", "feedback", "bugs", "review"),
    ]
    writer = csv.DictWriter(page := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    for grade in grades:
        writer.writerow({column: _as_text(value) for column, value in _cells(grade).items()})
    return page.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark


def _cells(grade: Grade) -> dict[str, Any]:
    bugs = (f"{bug['title']} ({bug['function']}, {bug['cost']:g})" for bug in grade.bugs)
    cells: dict[str, Any] = vars(grade) | {
        "flags": "; ".join(grade.flags),
        "review": "; ".join(grade.review),
        "bugs": "; ".join(bugs),
        "adjustment": describe(grade),
    }
    cells |= {stage["id"]: stage["status"] for stage in grade.stages if grade.rules}
    for rule in grade.rules:
        column = f"{rule['group']}_points"
        cells[column] = tidy(cells.get(column, 0) + rule["points"])
    for name, forest in zip(_FORESTS, grade.statistics or (), strict=False):
        cells |= {f"{name}_{s}": forest[s] and round(forest[s], 4) for s in _STATISTICS}
    return cells


def _as_text(value: Any) -> Any:
    return as_cell(one_line(value)) if isinstance(value, str) else value
