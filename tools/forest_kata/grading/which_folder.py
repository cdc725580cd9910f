"""Chooses a class's folder of results, which must not be another class's."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.grading.folder import ResultsFolder, inputs_of
from forest_kata.grading.intake.submissions import Submission


def choose_folder(
    paths: Sequence[Path], out: Path | None, submissions: Sequence[Submission]
) -> ResultsFolder:
    """By default each class has a folder of its own under grades/. It is never in an input."""
    if out and out.is_file():
        raise KataError(f"{out} is a file. Give --out a folder for the results.")
    whole = [path.resolve() for path in paths]
    inputs = inputs_of(paths)
    name = whole[0].stem if len(whole) == 1 else whole[0].parent.name
    choices = [out] if out else [base / "grades" / name for base in (Path(), *Path.cwd().parents)]
    outside = (c for c in choices if not any(c.resolve().is_relative_to(path) for path in whole))
    if (wanted := next(outside, None)) is None:
        raise KataError("The results cannot go inside the submissions. Give --out another folder.")
    # A browser gives a second download another name, and its overrides must not be left behind.
    for file in () if out or wanted.exists() else sorted(wanted.parent.glob("*/[Oo]verrides.*")):
        if _has_graded(folder := ResultsFolder(file.parent), submissions):
            return folder
    for number in itertools.count(1):
        folder = ResultsFolder(Path(f"{wanted}-{number}") if number > 1 else wanted)
        # Two sections' downloads often share a name, and must not share a gradebook.
        if _is_for(folder, submissions, inputs) and (out or folder.inputs in (None, inputs)):
            break
        if out:
            raise KataError(
                f"{out} holds the results of another class, so nobody was graded.\n"
                "Give --out another folder. To add students to that class, give one at a time."
            )
    return folder


def _is_for(folder: ResultsFolder, submissions: Sequence[Submission], inputs: list[str]) -> bool:
    """Whether these are its own students again, or one more, and not another class."""
    held = {grade.person: grade.work for grade in folder.earlier}
    new = {person: one.digest for one in submissions for person in one.people}
    again = [person for person in held if person in new]
    if not held or len(submissions) == 1:
        return True
    if 2 * len(again) < min(len(held), len(new)):
        return False
    # Two classes can both have a student1.py, but hardly with the same work in it.
    unchanged = sum(held[person] in ("", new[person]) for person in again)
    are_picked_out = len(inputs) >= len(submissions) and 2 * len(new) <= len(held)
    return inputs == folder.inputs or are_picked_out or 2 * unchanged >= len(again)


def _has_graded(folder: ResultsFolder, submissions: Sequence[Submission]) -> bool:
    """Whether most of this very work is in it, from the same people."""
    held = {(grade.person, grade.work) for grade in folder.earlier}
    again = sum((one.people[0], one.digest) in held for one in submissions)
    return again > max(1, len(submissions) / 2)
