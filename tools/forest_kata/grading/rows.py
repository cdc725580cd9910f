"""Turns the grades of pieces of work into the gradebook's rows, one for each person."""

from collections.abc import Mapping
from dataclasses import replace

from forest_kata.grading.adjustments import Override, adjusted
from forest_kata.grading.folder import ResultsFolder
from forest_kata.grading.grade import Grade
from forest_kata.grading.intake.submissions import Person, Submission
from forest_kata.grading.likeness import peer_flags
from forest_kata.grading.setup import Setup


def class_rows(
    submissions: list[Submission],
    grades: list[Grade],
    folder: ResultsFolder,
    overrides: Mapping[Person, Override],
    setup: Setup,
) -> tuple[list[Grade], list[Grade]]:
    """These students' rows, and those that stay from earlier runs. Both are adjusted."""
    earlier = {row.person: row for row in folder.earlier}

    def adjust(row: Grade) -> Grade:
        override = overrides.get(row.person, Override())
        return adjusted(row, earlier.get(row.person), override, setup.settings)

    new, kept = folder.merged(_rows(submissions, grades, folder.earlier))
    return [adjust(row) for row in new], [adjust(_kept(row, setup)) for row in kept]


def has_surprising_marks(rows: list[Grade], earlier: list[Grade]) -> bool:
    """Whether new work gets a lower mark, or the same work another, as under another rubric."""
    old = {row.person: row for row in earlier}
    for row in rows:
        if (before := old.get(row.person)) and before.computed_score is not None:
            has_fallen = (row.computed_score or 0) < before.computed_score
            is_same_work = before.work in ("", row.work)
            if has_fallen or (is_same_work and row.computed_score != before.computed_score):
                return True
    return False


def _rows(submissions: list[Submission], grades: list[Grade], earlier: list[Grade]) -> list[Grade]:
    """A row for each person, so one for each member of a group."""
    people = {person for submission in submissions for person in submission.people}
    shapes = [
        (one.people[0].name, grade.shapes) for one, grade in zip(submissions, grades, strict=True)
    ]
    shapes += [(old.student, old.shapes) for old in earlier if old.person not in people]
    rows: list[Grade] = []
    for submission, grade, alike in zip(submissions, grades, peer_flags(shapes), strict=False):
        unread = ["a file was not read"] if submission.unread else []
        edited = [f"edited {', '.join(submission.edited_tests)}"] if submission.edited_tests else []
        row = replace(
            grade,
            flags=[*submission.flags, *unread, *edited, *grade.flags, *alike],
            review=[*grade.review, *edited],
            unread=[*submission.unread],
            platform=submission.origin.platform,
            upload_as=submission.origin.feedback_path,
            handed_in=submission.origin.time,
        )
        rows += (replace(row, student=name, id=id) for name, id in submission.people)
    return rows


def _kept(grade: Grade, setup: Setup) -> Grade:
    points = {rule["id"]: rule["max_points"] for rule in grade.rules}
    differs = points and (points, grade.seed) != (setup.settings.rubric.points, setup.seed)
    flag = "graded with another seed or other points"
    others = [other for other in grade.flags if other != flag]
    return replace(grade, flags=[*others, flag] if differs else others)
