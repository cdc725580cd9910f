"""The folder of results. Whatever is graded into it, no row, feedback file or edit is lost."""

import hashlib
import itertools
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mode
from typing import Any

from forest_kata.errors import KataError
from forest_kata.files import read_stored, write_stored, write_whole
from forest_kata.grading.grade import Grade
from forest_kata.grading.intake.submissions import Submission
from forest_kata.text import decode

GRADEBOOK, JSON, FEEDBACK = "gradebook.csv", "grades.json", "feedback"
FILLED_SHEET, FEEDBACK_ZIP = "upload/grades.csv", "upload/feedback.zip"
_NOT_FOR_GIT = (
    *("/gradebook*.csv", "/grades*.json", f"/{FEEDBACK}/", "/.saved/"),
    *("/upload/", "/[Oo]verrides*"),
)
_MAX_NAME_BYTES = 120
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # to Windows, even with .txt


def work_digest(submission: Submission) -> str:
    """All that a grade depends on. It names nobody."""
    return _digest(ascii((submission.sources, submission.unread, submission.other_files)).encode())


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = path / ".saved"
        self.earlier: list[Grade] = []
        """The rows that it already holds."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            rows = json.loads((path / JSON).read_bytes())["submissions"]
            self.earlier = [Grade.from_json(row) for row in rows]

    @property
    def seed(self) -> int:
        """The one that most of its rows were graded with."""
        return mode([row.seed for row in self.earlier if row.seed is not None] or [0])

    def follow_renames(self, submissions: Sequence[Submission]) -> None:
        """A student whose name has changed keeps their row. Moodle's groups have their own ids."""
        names = {(s.origin.platform, p.id): p.name for s in submissions for p in s.people}
        self.earlier = [
            replace(row, student=names.get((row.platform, row.id), row.student))
            if row.platform in ("Canvas", "Brightspace")
            else row
            for row in self.earlier
        ]

    @property
    def inputs(self) -> list[str] | None:
        """The paths that were first graded into it."""
        with suppress(OSError, ValueError, TypeError):
            return list(json.loads((self._saved / "inputs.json").read_bytes()))
        return None

    def is_for(self, submissions: Sequence[Submission], inputs: list[str]) -> bool:
        """Whether these are its own students again, or one more, and not another class."""
        held = {grade.person: grade.work for grade in self.earlier}
        new = {person: work_digest(one) for one in submissions for person in one.people}
        again = [person for person in held if person in new]
        if not held or len(submissions) == 1:
            return True
        if 2 * len(again) < min(len(held), len(new)):
            return False
        # Two classes can both have a student1.py, but hardly with the same work in it.
        unchanged = sum(held[person] in ("", new[person]) for person in again)
        return (
            inputs == self.inputs or len(inputs) >= len(submissions) or 2 * unchanged >= len(again)
        )

    def has_graded(self, submissions: Sequence[Submission]) -> bool:
        """Whether most of this very work is in it, from the same people."""
        held = {(grade.person, grade.work) for grade in self.earlier}
        again = sum((one.people[0], work_digest(one)) in held for one in submissions)
        return again > max(1, len(submissions) / 2)

    def open_for(self, inputs: list[str]) -> None:
        ignore = self.path / ".gitignore"
        before = ignore.read_bytes() if ignore.exists() else b"/.gitignore\n"
        if missing := [line for line in _NOT_FOR_GIT if line.encode() not in before.splitlines()]:
            write_whole(ignore, before + "\n".join(["", *missing, ""]).encode())
        if self.inputs is None:
            write_whole(self._saved / "inputs.json", json.dumps(inputs).encode())

    def recall(self, key: str) -> tuple[Grade, str] | None:
        """A grade and its feedback, saved before under this key."""
        saved = self.read(_digest(key.encode()))
        return (Grade.from_json(saved["grade"]), saved["feedback"]) if saved else None

    def save(self, key: str, grade: Grade, feedback: str) -> None:
        self.store(_digest(key.encode()), {"grade": asdict(grade), "feedback": feedback})

    def merged(self, grades: Sequence[Grade]) -> tuple[list[Grade], list[Grade]]:
        """The new rows, each with a feedback file of its own, and the old rows that stay."""
        old = {grade.person: grade for grade in self.earlier}
        taken = {grade.feedback.casefold() for grade in self.earlier}
        named = []
        for grade in grades:
            before = old.pop(grade.person, None)
            file = before.feedback if before and _is_ours(before) else _feedback_file(grade, taken)
            taken.add(file.casefold())
            named.append(replace(grade, feedback=file))
        return named, list(old.values())

    def feedback_of(self, grade: Grade) -> str:
        """The file of a row that stays. Empty if it is gone."""
        file = self.path / grade.feedback
        return decode(file.read_bytes()) if _is_ours(grade) and file.is_file() else ""

    def edited_feedback(self, texts: Mapping[str, str]) -> dict[str, str]:
        """The instructor's versions of those texts that are just as we last wrote them."""
        ours = self.read("exported")
        same = (name for name, text in texts.items() if ours.get(name) == _digest(text.encode()))
        found = {
            name: (self.path / name).read_bytes() for name in same if (self.path / name).is_file()
        }
        return {name: decode(data) for name, data in found.items() if _digest(data) != ours[name]}

    def export(self, files: Mapping[str, bytes | None]) -> tuple[list[Path], list[str]]:
        """Write each file, or for None remove it. Returns the edits set aside, and the failures."""
        # If the earlier rows could not be read, nothing that may hold them is replaced.
        ours, aside, failed = self.read("exported") if self.earlier else {}, [], []
        for name, content in files.items():
            file, digest = self.path / name, _digest(content or b"")
            try:
                found = _digest(file.read_bytes()) if file.is_file() else None
                if found not in (None, ours.get(name), digest):
                    others = (file.with_stem(f"{file.stem}.edited-{n}") for n in itertools.count(1))
                    aside.append(file.rename(next(other for other in others if not other.exists())))
                if content is None:
                    file.unlink(missing_ok=True)
                elif found != digest:
                    write_whole(file, content)
                ours[name] = digest
            except OSError as error:  # on Windows, a file that is open in Excel cannot be touched
                reason = getattr(error.__cause__ or error, "strerror", error)
                failed.append(f"{file} is OUT OF DATE, as it could not be replaced: {reason}.")
        self.store("exported", ours)
        return aside, failed

    def store(self, name: str, content: dict[str, Any]) -> None:
        write_stored(self._saved / f"{name}.json", "content", content)

    def read(self, name: str) -> dict[str, Any]:
        return read_stored(self._saved / f"{name}.json", "content")


def choose_folder(
    paths: Sequence[Path], out: Path | None, submissions: Sequence[Submission]
) -> ResultsFolder:
    """By default each class has a folder of its own under grades/. It is never in an input."""
    whole = [path.resolve() for path in paths]
    inputs = sorted(map(str, whole))
    name = whole[0].stem if len(whole) == 1 else whole[0].parent.name
    choices = [out] if out else [base / "grades" / name for base in (Path(), *Path.cwd().parents)]
    outside = (c for c in choices if not any(c.resolve().is_relative_to(path) for path in whole))
    if (wanted := next(outside, None)) is None:
        raise KataError("The results cannot go inside the submissions. Give --out another folder.")
    # A browser gives a second download another name, and its overrides must not be left behind.
    for file in () if out or wanted.exists() else sorted(wanted.parent.glob("*/[Oo]verrides.*")):
        if (folder := ResultsFolder(file.parent)).has_graded(submissions):
            return folder
    for number in itertools.count(1):
        folder = ResultsFolder(Path(f"{wanted}-{number}") if number > 1 else wanted)
        # Two sections' downloads often share a name, and must not share a gradebook.
        if folder.is_for(submissions, inputs) and (out or folder.inputs in (None, inputs)):
            break
        if out:
            raise KataError(
                f"{out} holds the results of another class, so nobody was graded.\n"
                "Give --out another folder. To add students to that class, give one at a time."
            )
    folder.open_for(inputs)
    return folder


def _is_ours(grade: Grade) -> bool:
    return bool(re.fullmatch(rf"{FEEDBACK}/[\w-]+\.txt", grade.feedback))


def _feedback_file(grade: Grade, taken: set[str]) -> str:
    """Safe on any system, and unique even where letter case is ignored."""
    words = grade.id if grade.student in grade.id else f"{grade.student}_{grade.id}"
    stem = re.sub(r"\W+", "_", words).strip("_") or "student"
    stem = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    stem += "_" if _DEVICE.fullmatch(stem) else ""
    names = (f"{FEEDBACK}/{stem}{f'-{n}' if n > 1 else ''}.txt" for n in itertools.count(1))
    return next(name for name in names if name.casefold() not in taken)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
