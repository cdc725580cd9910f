"""The folder of results. Whatever is graded into it, no row, feedback file or edit is lost."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from forest_kata.errors import KataError
from forest_kata.files import digest, read_stored, write_stored, write_whole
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


class Graded(NamedTuple):
    """What is saved for one piece of work, whoever handed it in."""

    grade: Grade
    feedback: str


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = path / ".saved"
        self.earlier: list[Grade] = []
        """The rows that it already holds."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            rows = json.loads((path / JSON).read_bytes())["submissions"]
            self.earlier = [Grade.from_json(row) for row in rows]

    def refuse_if_rows_are_lost(self) -> None:
        if not self.earlier and (self.path / GRADEBOOK).exists() and self.read("exported"):
            raise KataError(
                f"{self.path / JSON} is missing or damaged, and it held the earlier rows and their "
                "seed.\nPut it back, or give --out a new folder."
            )

    @property
    def seed(self) -> int:
        """The one that most of its rows were graded with."""
        return mode([row.seed for row in self.earlier if row.seed is not None] or [0])

    def follow_renames(self, submissions: Sequence[Submission]) -> None:
        """Keep a student's row if their name changes, or their id gains a folder's name."""
        everyone = [(person, one) for one in submissions for person in one.people]
        people = {person for person, _ in everyone}
        by_id = {(one.origin.platform, p.id): p for p, one in everyone}
        by_work = {(p.id.rpartition("/")[2], one.digest): p for p, one in everyone}

        def renamed(row: Grade) -> Grade:
            # An id is enough only on these. Moodle's groups have ids that a student may have too.
            is_unique = row.platform in ("Canvas", "Brightspace")
            now = by_id.get((row.platform, row.id)) if is_unique else None
            now = now or by_work.get((row.id, row.work))
            if now is None or row.person in people:
                return row
            return replace(row, student=now.name, id=now.id)

        self.earlier = list(map(renamed, self.earlier))

    @property
    def inputs(self) -> list[str] | None:
        """The paths that were first graded into it."""
        with suppress(OSError, ValueError, TypeError):
            return list(json.loads((self._saved / "inputs.json").read_bytes()))
        return None

    def open_for(self, paths: Sequence[Path]) -> None:
        ignore = self.path / ".gitignore"
        before = ignore.read_bytes() if ignore.exists() else b"/.gitignore\n"
        if missing := [line for line in _NOT_FOR_GIT if line.encode() not in before.splitlines()]:
            write_whole(ignore, before + "\n".join(["", *missing, ""]).encode())
        if self.inputs is None:
            write_whole(self._saved / "inputs.json", json.dumps(inputs_of(paths)).encode())

    def recall(self, key: str) -> Graded | None:
        saved = self.read(digest(key.encode()))
        return Graded(Grade.from_json(saved["grade"]), saved["feedback"]) if saved else None

    def save(self, key: str, graded: Graded) -> None:
        self.store(digest(key.encode()), graded._asdict() | {"grade": asdict(graded.grade)})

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
        """The files that the instructor has edited, of those where our text has not changed."""
        ours = self.read("exported")
        same = (name for name, text in texts.items() if ours.get(name) == digest(text.encode()))
        found = {
            name: (self.path / name).read_bytes() for name in same if (self.path / name).is_file()
        }
        return {name: decode(data) for name, data in found.items() if digest(data) != ours[name]}

    def export(self, files: Mapping[str, bytes | None]) -> tuple[list[Path], list[str]]:
        """Write each file, or for None remove it. Returns the edits set aside, and the failures."""
        ours, aside, failed = self.read("exported"), [], []
        for name, content in files.items():
            file, new = self.path / name, digest(content or b"")
            try:
                found = digest(file.read_bytes()) if file.is_file() else None
                if found not in (None, ours.get(name), new):
                    aside.append(file.rename(self.path / self.unused_name(name, ".edited")))
                if content is None:
                    file.unlink(missing_ok=True)
                elif found != new:
                    write_whole(file, content)
                ours[name] = new
            except OSError as error:  # on Windows, a file that is open in Excel cannot be touched
                reason = getattr(error.__cause__ or error, "strerror", error)
                failed.append(f"{file} is OUT OF DATE, as it could not be replaced: {reason}.")
        self.store("exported", ours)
        return aside, failed

    def unused_name(self, name: str, mark: str) -> str:
        """Such as gradebook.edited-1.csv."""
        stem, _, suffix = name.rpartition(".")
        names = (f"{stem}{mark}-{number}.{suffix}" for number in itertools.count(1))
        return next(name for name in names if not (self.path / name).exists())

    def store(self, name: str, content: dict[str, Any]) -> None:
        write_stored(self._saved / f"{name}.json", "content", content)

    def read(self, name: str) -> dict[str, Any]:
        return read_stored(self._saved / f"{name}.json", "content")


def inputs_of(paths: Sequence[Path]) -> list[str]:
    return sorted(str(path.resolve()) for path in paths)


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
