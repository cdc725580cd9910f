"""Says who gets nothing from the files for the course platform, and what would settle it."""

from collections.abc import Iterable, Iterator

from forest_kata.grading.grade import Grade
from forest_kata.grading.upload.filling import feedback_column, is_excused
from forest_kata.grading.upload.matching import Matching
from forest_kata.grading.upload.sheets import Sheet
from forest_kata.ui.commands import join
from forest_kata.ui.plain import one_line


def sheet_remarks(sheet: Sheet, matching: Matching) -> Iterator[str]:
    students, found = sheet.students, matching.grades
    unscored = [row for row, grade in found.items() if grade.score is None]
    excused = [row for row in found if is_excused(sheet, row)]
    absent = [row for row in students if row not in found]
    yield (
        f"{len(found.keys() - {*unscored, *excused})} of the {len(students)} students in the "
        f"{sheet.platform} sheet have a mark out of {sheet.maximum.strip()}, "
        f"under {one_line(sheet.rows[0][sheet.column])}."
    )
    for rows, why in (
        (unscored, "they have no score (see the list to look at by hand)"),
        (excused, "they are excused"),
        (absent, "no hand-in is known to be theirs"),
    ):
        if rows:
            names = (f"{students[row][0]} ({sheet.id_of(row)})".strip() for row in rows)
            yield _listed(f"Left as they were, because {why}:", names)
    if matching.unsettled:
        lines = (
            f"{_name(grade)} {why}: "
            + " or ".join(join("--match", f"{grade.id}={id}") for id in ids or ["THEIR_ID"])
            for grade, why, ids in matching.unsettled
        )
        yield _listed("To settle, run the same command with these options:", lines)
    if sheet.platform == "Blackboard" and feedback_column(sheet) is None:
        yield "For the feedback to go back too, download this one column, with its comments."


def zip_remarks(unreachable: list[Grade]) -> Iterator[str]:
    if unreachable:
        lines = (f"{_name(grade)}: {grade.feedback}" for grade in unreachable)
        yield _listed("The zip cannot reach these students. Give them their file by hand:", lines)


def _name(grade: Grade) -> str:
    return f"{grade.student} ({grade.id})"


def _listed(heading: str, lines: Iterable[str]) -> str:
    return "\n  ".join([heading, *map(one_line, lines)])
