"""The files that go back to the course platform, and what is left for a person to settle."""

from argparse import Namespace
from collections.abc import Mapping

from forest_kata.grading.folder import ResultsFolder
from forest_kata.grading.grade import Grade
from forest_kata.grading.spreadsheet import id_key, number_in
from forest_kata.grading.upload.feedback_zip import feedback_zip
from forest_kata.grading.upload.filling import filled, marks_for
from forest_kata.grading.upload.matching import Matches, match, with_new
from forest_kata.grading.upload.sheets import Sheet, read_sheet
from forest_kata.ui.upload import sheet_remarks, zip_remarks


def sheet_for(folder: ResultsFolder, options: Namespace) -> Sheet | None:
    """A folder keeps to the column that it was first filled into."""
    if not options.gradebook:
        return None
    column = options.column or folder.read("sheet").get("column")
    return read_sheet(options.gradebook, column, options.out_of)


def fill_in(
    sheet: Sheet,
    grades: list[Grade],
    feedback: Mapping[str, str],
    new: Matches,
    folder: ResultsFolder,
) -> tuple[bytes, list[str]]:
    saved = folder.read("sheet")
    matches = with_new(saved.get("matches", {}), new, sheet)
    matching = match(grades, sheet, matches)
    # For each student, the mark that the sheet first had and those that we have put there.
    ours = saved.get("marks", {}) if saved.get("column") == sheet.title else {}
    marks, by_hand = marks_for(sheet, matching.grades), []
    for row, mark in list(marks.items()):
        there = number_in(sheet.rows[row][sheet.column])
        known = ours.setdefault(id_key(sheet.id_of(row)), [there])
        known += [] if number_in(mark) in known else [number_in(mark)]
        if there is not None and there not in known:
            by_hand.append(row)
            del marks[row]
    folder.store("sheet", {"column": sheet.title, "matches": matches, "marks": ours})
    remarks = sheet_remarks(sheet, matching, marks, by_hand)
    return filled(sheet, matching.grades, marks, feedback), list(remarks)


def feedback_to_upload(
    grades: list[Grade], feedback: Mapping[str, str], folder: ResultsFolder
) -> tuple[bytes | None, list[str]]:
    replaced = {id for id, theirs in folder.read("sheet").get("matches", {}).items() if not theirs}
    grades = [grade for grade in grades if grade.id not in replaced]
    texts = {
        g.upload_as: feedback[g.feedback] for g in grades if g.upload_as and feedback[g.feedback]
    }
    if not texts:
        return None, []
    return feedback_zip(texts), list(zip_remarks([g for g in grades if g.upload_as not in texts]))
