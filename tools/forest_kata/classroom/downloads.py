"""Reads a download into memory, keeping students' code and only the names of other files."""

import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from zipfile import BadZipFile

from forest_kata.classroom.notebooks import notebook_code
from forest_kata.classroom.storage import Entry, archive_entries, on_disk
from forest_kata.course.stages import EXERCISE_OF, EXERCISES
from forest_kata.errors import KataError
from forest_kata.learner.source import MAX_SOURCE_BYTES, Source

MB = 1_000_000
MAX_BYTES = {".py": MAX_SOURCE_BYTES, ".ipynb": 50 * MB, ".zip": 1000 * MB, ".yml": 200 * MB}
MAX_ZIPS_DEEP, MAX_FOLDERS_DEEP = 4, 30
# What we read from a student's zip may come to this much, plus so many times the zip's own size.
UNPACKED_BYTES, UNPACKED_RATIO = 64 * MB, 50
GRADESCOPE_ROSTER = "submission_metadata.yml"
EXERCISE_FILES = {f"{exercise}.py" for exercise in EXERCISES}
_LITTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_DAMAGE = (OSError, ValueError, EOFError, BadZipFile, zlib.error, NotImplementedError)


@dataclass(frozen=True)
class Item:
    """A file, a folder, or a zip seen as a folder."""

    name: str
    children: tuple["Item", ...] | None = None
    data: bytes | None = None
    """Python code, a notebook's included, or Gradescope's roster."""
    trouble: str = ""
    """Why it could not be read."""

    @property
    def is_code(self) -> bool:
        return self.data is not None and self.name != GRADESCOPE_ROSTER

    @cached_property
    def functions(self) -> frozenset[str]:
        """Which of the kata's functions this file defines, if only as stubs."""
        data = self.data if self.is_code else None
        found = Source(self.name, data).definitions if data else {}
        return frozenset(f for f in EXERCISE_OF if f in found and not found[f].imported)

    def files(self) -> Iterator[tuple[PurePosixPath, "Item"]]:
        """Each file in this folder or below it, with its path from here."""
        for child in self.children or ():
            if child.children is None:
                yield PurePosixPath(child.name), child
            for path, file in child.files():
                yield child.name / path, file


@dataclass
class _Allowance:
    left: int


@dataclass(frozen=True)
class _Place:
    folders: int = 0
    zips: int = 0
    allowance: _Allowance | None = None


def read_download(path: Path) -> Item:
    if not path.exists():
        raise KataError(f"There is no file or folder named {path}")
    return _read(on_disk(path.resolve(), path.name if path.is_file() else ""), _Place())


def _read(entry: Entry, place: _Place) -> Item:
    try:
        if entry.kind == "link":
            raise ValueError("it is a link or a device, and those are never followed")
        if entry.kind == "folder":
            return _folder(entry.name, entry.entries(), place)
        return _file(entry, place)
    except _DAMAGE as error:
        reason = "it is damaged, or not a zip" if isinstance(error, BadZipFile) else error
        return Item(entry.name, trouble=str(getattr(error, "strerror", None) or reason))


def _folder(name: str, entries: list[Entry], place: _Place) -> Item:
    if place.folders > MAX_FOLDERS_DEEP:
        raise ValueError(f"it lies over {MAX_FOLDERS_DEEP} folders deep")
    unwanted = _LITTER | _parts_of_the_kit(name, {entry.name.lower() for entry in entries})
    inside = replace(place, folders=place.folders + 1)
    kept = (e for e in entries if e.name.lower() not in unwanted and not e.name.startswith("."))
    return Item(name, tuple(_read(entry, inside) for entry in sorted(kept, key=lambda e: e.name)))


def _parts_of_the_kit(folder: str, names: set[str]) -> set[str]:
    """What, in a folder that holds these names, is not the student's own work."""
    if "pyvenv.cfg" in names or "conda-meta" in names:
        return names - EXERCISE_FILES - {"kata"}
    parts = {"tools", "tests", "docs"} if "kata" in names else set()
    if folder.lower() == "kata" or names & {"given.py", *EXERCISE_FILES}:
        parts.add("solutions")
    return parts


def _file(entry: Entry, place: _Place) -> Item:
    kind = PurePosixPath(entry.name).suffix.lower()
    if kind not in MAX_BYTES or (kind == ".yml" and entry.name != GRADESCOPE_ROSTER):
        return Item(entry.name)
    # The download itself may be of any size: it is read where it lies.
    if entry.size > MAX_BYTES[kind] and (place.folders or kind != ".zip"):
        raise ValueError(f"it is over {MAX_BYTES[kind] // MB} MB")
    if place.allowance:
        place.allowance.left -= entry.size
        if place.allowance.left < 0:
            raise ValueError("its zip unpacks to far more than its own size")
    if kind == ".zip":
        return _archive(entry, place)
    assert entry.open is not None
    with entry.open() as file:
        data = file.read(entry.size)
    if kind == ".ipynb" and len(data := notebook_code(data)) > MAX_SOURCE_BYTES:
        raise ValueError(f"its code is over {MAX_SOURCE_BYTES // MB} MB")
    return Item(entry.name, data=data)


def _archive(entry: Entry, place: _Place) -> Item:
    if place.zips >= MAX_ZIPS_DEEP:
        raise ValueError(f"it lies inside {MAX_ZIPS_DEEP} other zips")
    inside = replace(place, zips=place.zips + 1)
    # The download has no allowance of its own, which one student could use up for everybody.
    if place.folders and not place.allowance:
        inside = replace(inside, allowance=_Allowance(UNPACKED_BYTES + UNPACKED_RATIO * entry.size))
    assert entry.open is not None
    with entry.open() as file, TemporaryFile() as copy:
        if place.zips:  # seeking within a compressed file means unpacking it again
            shutil.copyfileobj(file, copy)
        with archive_entries(copy if place.zips else file) as entries:
            return _folder(entry.name, entries, inside)
