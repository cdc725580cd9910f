"""Adds the files for the course platform to a class's results."""

from forest_kata.grading.folder import FEEDBACK_ZIP, FILLED_SHEET, ResultsFolder
from forest_kata.grading.grade import Grade
from forest_kata.grading.upload.feedback_zip import feedback_zip
from forest_kata.grading.upload.filling import marks_for, sheet_csv
from forest_kata.grading.upload.matching import match
from forest_kata.grading.upload.record import SheetRecord
from forest_kata.grading.upload.sheets import Sheet
from forest_kata.ui.upload import changed_zip_remark, sheet_remarks, zip_remarks

type Files = dict[str, bytes | None]
"""By their paths in the folder of results. None removes one."""


def add_uploads(
    files: Files,
    rows: list[Grade],
    feedback: dict[str, str],
    sheet: Sheet | None,
    record: SheetRecord,
    folder: ResultsFolder,
) -> list[str]:
    """Returns what is left for a person to settle."""
    wanted = [row for row in rows if record.matches.get(row.id) != []]
    texts = {
        r.upload_as: feedback[r.feedback] for r in wanted if r.upload_as and feedback[r.feedback]
    }
    files[FEEDBACK_ZIP] = feedback_zip(texts) if texts else None
    files[FILLED_SHEET] = None  # an outdated one must not stay where it could be uploaded
    remarks: list[str] = []
    if sheet:
        matching = match(rows, sheet, record.matches)
        marks = marks_for(sheet, matching.grades)
        by_hand = record.changed_by_hand(sheet, marks)
        marks = {row: mark for row, mark in marks.items() if row not in by_hand}
        files[FILLED_SHEET] = sheet_csv(sheet, matching.grades, marks, feedback)
        remarks += sheet_remarks(sheet, matching, marks, by_hand)
    if texts:
        remarks += zip_remarks([row for row in wanted if row.upload_as not in texts])
    # Canvas adds a comment for each file that it is given, even for one that it has already.
    if any(row.platform == "Canvas" for row in wanted) and (
        changed := record.changed_feedback(texts)
    ):
        files[name := folder.unused_name(FEEDBACK_ZIP, ".changed")] = feedback_zip(changed)
        remarks.append(changed_zip_remark(folder.path / name, len(changed)))
    record.save()
    return remarks
