"""Says who gets nothing from the files for the course platform, and what would settle it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from forest_kata.course.paths import short_path
from forest_kata.grading.cells import number_in
from forest_kata.grading.grade import Grade
from forest_kata.grading.upload.filling import feedback_column
from forest_kata.grading.upload.matching import Matching
from forest_kata.grading.upload.sheets import Sheet
from forest_kata.ui.commands import join
from forest_kata.ui.lines import one_line
from forest_kata.wording import plural

_CHANGED_THERE = (
    "their mark was changed on the platform, by hand or by its late policy "
    "(an override puts it in their feedback)"
)


def sheet_remarks(
    sheet: Sheet, matching: Matching, marks: Mapping[int, str], by_hand: list[int]
) -> Iterator[str]:
    students, found = sheet.students, matching.grades
    before = {row: number_in(sheet.rows[row][sheet.column]) for row in marks}
    yield (
        f"{len(marks)} of the {len(students)} students in the {sheet.platform} sheet have a "
        f"mark out of {sheet.maximum.strip()}, under {one_line(sheet.title)}."
    )
    if changed := [row for row in marks if before[row] not in (None, number_in(marks[row]))]:
        lines = (f"{_name(found[row])}: {before[row]:g} to {marks[row]}" for row in changed)
        yield _listed("These marks in the sheet change:", lines)
    unscored = [row for row, grade in found.items() if grade.score is None]
    accounted_for = {*marks, *by_hand, *unscored}
    for rows, why in (
        (by_hand, _CHANGED_THERE),
        (unscored, "they have no score (see the list to look at by hand)"),
        ([row for row in found if row not in accounted_for], "they are excused"),
        ([row for row in students if row not in found], "no hand-in is known to be theirs"),
    ):
        if rows:
            names = (f"{students[row][0]} ({sheet.id_of(row)})".strip() for row in rows)
            yield _listed(f"Left as they were, because {why}:", names)
    if matching.unsettled:
        lines = (
            f"{_name(grade)} {why}: "
            + " or ".join(join("--match", f"{grade.id}={id}") for id in ids)
            for grade, why, ids in matching.unsettled
        )
        yield _listed("To settle, run the same command with these options:", lines)
    if sheet.platform == "Blackboard" and feedback_column(sheet) is None:
        yield "For the feedback to go back too, download this one column, with its comments."


def zip_remarks(unreachable: list[Grade]) -> Iterator[str]:
    if unreachable:
        lines = (f"{_name(grade)}: {grade.feedback}" for grade in unreachable)
        yield _listed("The zip cannot reach these students. Give them their file by hand:", lines)


def changed_zip_remark(path: Path, count: int) -> str:
    return (
        f"Feedback has changed for {plural(count, 'student')}. If Canvas has the rest already, "
        f"upload just {short_path(path)}, or the others get a second comment."
    )


def _name(grade: Grade) -> str:
    return f"{grade.student} ({grade.id})"


def _listed(heading: str, lines: Iterable[str]) -> str:
    return "\n  ".join([heading, *map(one_line, lines)])
