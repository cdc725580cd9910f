"""The files that go back to the course platform, and what is left for a person to settle."""

from collections.abc import Mapping

from forest_kata.grading.folder import FEEDBACK_ZIP, FILLED_SHEET, ResultsFolder
from forest_kata.grading.grade import Grade
from forest_kata.grading.upload.feedback_zip import feedback_zip
from forest_kata.grading.upload.filling import filled
from forest_kata.grading.upload.matching import Matches, match
from forest_kata.grading.upload.sheets import Sheet
from forest_kata.ui.upload import sheet_remarks, zip_remarks


def hand_back(
    grades: list[Grade],
    feedback: Mapping[str, str],
    sheet: Sheet | None,
    matches: Matches,
    folder: ResultsFolder,
) -> tuple[dict[str, bytes | None], list[str]]:
    """A file that this run does not make is None, so that an outdated one cannot be uploaded."""
    files: dict[str, bytes | None] = dict.fromkeys([FILLED_SHEET, FEEDBACK_ZIP])
    remarks: list[str] = []
    if sheet:
        matches = folder.read("matches") | dict(matches)
        matching = match(grades, sheet, matches)
        folder.store("matches", matches)
        files[FILLED_SHEET] = filled(sheet, matching.grades, feedback)
        remarks += sheet_remarks(sheet, matching)
    if reachable := [grade for grade in grades if grade.upload_as and feedback[grade.feedback]]:
        files[FEEDBACK_ZIP] = feedback_zip({g.upload_as: feedback[g.feedback] for g in reachable})
        remarks += zip_remarks([g for g in grades if not (g.upload_as and feedback[g.feedback])])
    return files, remarks
