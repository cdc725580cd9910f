"""Writes marks into an exported sheet, as the CSV that its platform imports."""

import csv
import html
import io
import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal

from forest_kata.grading.cells import Cells, folded
from forest_kata.grading.grade import Grade
from forest_kata.grading.upload.sheets import Sheet
from forest_kata.spreadsheet import as_cell

MAX_FEEDBACK = 20_000  # characters, so that a spreadsheet's cell still holds it once escaped
_FEEDBACK = ("feedback to learner", "feedback to user")
_OURS = '<pre class="forest-kata">'
_HARMLESS = re.compile(r"\s*-?[\d.,%]*\s*")


def marks_for(sheet: Sheet, grades: Mapping[int, Grade]) -> dict[int, str]:
    """By row, as the sheet writes numbers."""
    return {
        row: _scaled(grade.score, grade.max_score, sheet.maximum)
        for row, grade in grades.items()
        if grade.score is not None and folded(sheet.rows[row][sheet.column]) != "ex"
    }


def sheet_csv(
    sheet: Sheet, grades: Mapping[int, Grade], marks: Mapping[int, str], feedback: Mapping[str, str]
) -> bytes:
    """`feedback` is by the path of each grade's file."""
    rows, text_column = [_guarded(sheet, row) for row in sheet.rows], feedback_column(sheet)
    for number, mark in marks.items():
        row, grade, key = rows[number], grades[number], sheet.key_columns[0]
        row[sheet.column] = mark
        if grade.platform == sheet.platform and row[key] == grade.id.lstrip("0"):
            row[key] = grade.id  # a spreadsheet has dropped its zeros
        if text_column is not None:
            _add_feedback(row, text_column, sheet.names, feedback[grade.feedback])
    # Blackboard's own files are quoted and have the mark. With one, Canvas misreads its first name.
    is_blackboard = sheet.platform == "Blackboard"
    page = io.StringIO()
    csv.writer(page, quoting=csv.QUOTE_ALL if is_blackboard else csv.QUOTE_MINIMAL).writerows(rows)
    return page.getvalue().encode("utf-8-sig" if is_blackboard else "utf-8")


def feedback_column(sheet: Sheet) -> int | None:
    """Blackboard's, which belongs to the column of marks before it."""
    after = enumerate(sheet.names[: sheet.column + 5])
    for at, name in list(after)[sheet.column + 1 :]:
        if "|" in name or name in _FEEDBACK:
            return at if name in _FEEDBACK else None
    return None


def _scaled(score: float, out_of: float, maximum: str) -> str:
    most = Decimal(maximum.strip().replace(",", "."))
    share = Decimal(str(score)) / Decimal(str(out_of or 1))
    # Rounding must not pass the maximum, above which Moodle skips a mark in silence.
    mark = min(most, (most * share).quantize(Decimal("0.01"), ROUND_HALF_UP))
    return f"{mark.normalize():f}".replace(".", "," if "," in maximum else ".")


def _add_feedback(row: Cells, column: int, names: Cells, text: str) -> None:
    """As escaped HTML, in place of our last and beside all that the instructor has written."""
    before, _, ours = row[column].partition(_OURS)
    after = ours.partition("</pre>")[2]
    row[column] = f"{before}{_OURS}{html.escape(text[:MAX_FEEDBACK])}</pre>{after}"
    if names[column + 1 : column + 2] == ["feedback format"]:
        row[column + 1] = row[column + 1] or "SMART_TEXT"


def _guarded(sheet: Sheet, row: Cells) -> Cells:
    """A name that is a formula becomes text. What the platform reads back must stay as it is."""
    if row is sheet.rows[0]:
        return list(row)
    return [
        cell
        if _HARMLESS.fullmatch(cell) or at in sheet.key_columns or re.search("feedback|notes", name)
        else as_cell(cell)
        for at, (name, cell) in enumerate(zip(sheet.names, row, strict=True))
    ]
