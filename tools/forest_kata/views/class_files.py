"""The files that an instructor takes away: the gradebook, the JSON and the feedback."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from forest_kata.classroom.scoring import group_of
from forest_kata.classroom.settings import tidy
from forest_kata.classroom.terms import Terms
from forest_kata.course.stages import STAGES
from forest_kata.views.class_records import Row, class_json, one_line, score_text

GRADEBOOK, JSON, FEEDBACK = "gradebook.csv", "grades.json", "feedback"
_FORESTS = ("bagging", "forest")  # in the order that the experiment grows them
_STATISTICS = ("oob_error", "held_out_error", "tree_error", "correlation")
_MAX_NAME_BYTES = 120


def class_files(rows: list[tuple[Row, str]], terms: Terms) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the results folder, and its content."""
    taken: set[str] = set()
    for row, feedback in rows:
        row["feedback"] = f"{FEEDBACK}/{_file_name(row, taken)}.txt"
        heading = one_line(f"{row['student']} ({row['id']}): {score_text(row)}")
        unread = [one_line(line) for line in row["unread"] if line != feedback]
        lines = [heading, *unread, "", feedback if row["rules"] else one_line(feedback), ""]
        yield row["feedback"], "\n".join(lines).encode(errors="replace")
    everyone = [row for row, _ in rows]
    yield JSON, json.dumps(class_json(everyone, terms)).encode()
    yield GRADEBOOK, _gradebook(everyone, terms)


def _file_name(row: Row, taken: set[str]) -> str:
    """Safe on any system, and unique even where letter case is ignored."""
    words = row["id"] if row["student"] in row["id"] else f"{row['student']}_{row['id']}"
    stem = re.sub(r"\W+", "_", words).strip("_") or "student"
    stem = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return name


def _gradebook(rows: list[Row], terms: Terms) -> bytes:
    groups = list(dict.fromkeys(map(group_of, terms.settings.points)))
    columns = [
        *("student", "id", "score", "max_score", "status"),
        *STAGES,
        *(f"{group}_points" for group in groups),
        *(f"{forest}_{statistic}" for forest in _FORESTS for statistic in _STATISTICS),
        *("flags", "note", "feedback"),
    ]
    writer = csv.DictWriter(page := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    for row in rows:
        cells = row | {"flags": "; ".join(row["flags"])} | (_details(row) if row["rules"] else {})
        writer.writerow({column: _as_text(value) for column, value in cells.items()})
    return page.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark


def _details(row: Row) -> dict[str, Any]:
    cells = {stage["id"]: stage["status"] for stage in row["stages"]}
    for rule in row["rules"]:
        column = f"{rule['group']}_points"
        cells[column] = tidy(cells.get(column, 0) + rule["points"])
    for name, forest in zip(_FORESTS, row["statistics"] or (), strict=False):
        cells |= {f"{name}_{s}": forest[s] and round(forest[s], 4) for s in _STATISTICS}
    return cells


def _as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula, even one that splits at semicolons."""
    if not isinstance(value, str):
        return value
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", one_line(value))
