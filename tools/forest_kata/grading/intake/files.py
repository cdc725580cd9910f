"""Reads a download into memory, within limits: the code, and only the names of other files."""

import hashlib
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from forest_kata.course.stages import EXERCISES, STAGES
from forest_kata.errors import KataError
from forest_kata.grading.intake import zips
from forest_kata.runner.finding import KATA_FOLDERS, is_solution_file
from forest_kata.runner.source import MAX_BYTES, MB, Source

GRADESCOPE_ROSTER = "submission_metadata.yml"
EXERCISE_FILES = {f"{exercise}.py" for exercise in EXERCISES}
# All that is read of a clone's tests, which are only compared with the kit's.
TEST_FOLDERS = {
    "tests": {"stages", "conftest.py"},
    "stages": {s.tests.name for s in STAGES.values()},
}
MAX_ZIPS_DEEP, MAX_FOLDERS_DEEP = 4, 30
# What is read from a student's zip may come to this much, plus so many times the zip's own size.
UNPACKED_BYTES, UNPACKED_RATIO = 64 * MB, 50
_BYTES_A_LINE = 100  # what it takes to remember where a notebook's line came from
_MAX_BYTES = MAX_BYTES | {".zip": 1000 * MB, ".yml": 200 * MB}
_LITTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_VENV_FOLDERS = {"bin", "etc", "include", "lib", "lib64", "man", "scripts", "share"}
_DAMAGE = (OSError, ValueError, EOFError, BadZipFile, zlib.error, NotImplementedError)
_LINK = "it is a link or a device, and those are never followed"


@dataclass(frozen=True, eq=False)
class Item:
    """A file or a folder. A zip counts as a folder."""

    name: str
    children: tuple["Item", ...] = ()
    is_folder: bool = False
    source: Source | None = None
    location: str = ""
    """Where its source really lies, whatever the item is renamed to."""
    problem: str = ""
    """Why it could not be read."""
    roster: bytes = b""
    """The contents, if it is Gradescope's list of who handed in what."""

    @classmethod
    def folder(cls, name: str, children: Iterable["Item"]) -> "Item":
        return cls(name, tuple(sorted(children, key=lambda child: child.name)), is_folder=True)

    def files(self, above: str = "") -> Iterator[tuple[str, "Item"]]:
        """Each file below this folder, with its path from here. A file gives itself."""
        for child in self.children if self.is_folder else (self,):
            if child.is_folder:
                yield from child.files(f"{above}{child.name}/")
            elif child is self or not child.is_test:
                yield above + child.name, child

    @property
    def is_test(self) -> bool:
        """Whether it is Python that is never part of a solution, such as `conftest.py`."""
        return self.name.lower().endswith(tuple(MAX_BYTES)) and not is_solution_file(self.name)

    @property
    def is_code(self) -> bool:
        """Whether it is a file of someone's own code, which the kit's two helper files are not."""
        if self.source is None or self.name.lower() == "given.py":
            return False
        is_shim = self.name.lower() == "kata.py" and "__path__" in self.source.text
        return not is_shim or bool(self.source.functions)

    @cached_property
    def written(self) -> frozenset[str]:
        """The kata's functions that are more than a stub, in it or below it."""
        if self.is_folder:
            return frozenset().union(*(file.written for _, file in self.files()))
        if not (self.source and self.is_code):
            return frozenset()
        definitions = self.source.outline.definitions
        return frozenset(f for f in self.source.functions if not definitions[f].is_stub)

    @property
    def has_work(self) -> bool:
        """Whether a function is written in it, or may be. This parses no more than it must."""
        return any(file.problem or file.written for _, file in self.files())


@dataclass
class _Allowance:
    """How much more may be read from one student's zip."""

    left: int

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ValueError("its zip unpacks to far more than its own size")


@dataclass(frozen=True)
class _Context:
    location: Path
    folders_deep: int = 0
    zips_deep: int = 0
    allowance: _Allowance | None = None
    seen: dict[tuple[str, bytes], Source] = field(default_factory=dict)
    """Code by name and hash, so that what is the same in every clone is kept and parsed once."""

    def at(self, part: str) -> "_Context":
        """For something in this folder."""
        if self.folders_deep > MAX_FOLDERS_DEEP:
            raise ValueError(f"it lies over {MAX_FOLDERS_DEEP} folders deep")
        return replace(self, location=self.location / part, folders_deep=self.folders_deep + 1)


def read_item(path: Path) -> Item:
    try:
        real = path.resolve(strict=True)
    except (OSError, RuntimeError, ValueError):
        raise KataError(f"There is no file or folder named {path}") from None
    return _from_disk(real, path.name if real.is_file() else real.name, _Context(path.absolute()))


def clean(name: str) -> str:
    """The same name whichever system wrote it."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).rstrip("/")


def _from_disk(path: Path, name: str, context: _Context) -> Item:
    name = clean(name)
    try:
        facts = path.lstat()
        if stat.S_ISREG(facts.st_mode):
            return _file(name, facts.st_size, lambda: path.open("rb"), context)
        if not stat.S_ISDIR(facts.st_mode):
            return Item(name, problem=_LINK)
        parts = _worth_reading(name, [part.name for part in path.iterdir()])
        return Item.folder(name, (_from_disk(path / p, p, context.at(p)) for p in parts))
    except _DAMAGE as error:
        return Item(name, problem=_reason(error))


def _from_zip(zip: ZipFile, member: ZipInfo | zips.Listing, name: str, context: _Context) -> Item:
    name = clean(name)
    try:
        if isinstance(member, dict):
            parts = _worth_reading(name, list(member))
            return Item.folder(name, (_from_zip(zip, member[p], p, context.at(p)) for p in parts))
        if stat.S_ISLNK(member.external_attr >> 16):
            return Item(name, problem=_LINK)
        return _file(name, member.file_size, partial(zips.open_member, zip, member), context)
    except _DAMAGE as error:
        return Item(name, problem=_reason(error))


def _reason(error: Exception) -> str:
    if isinstance(error, BadZipFile | UnicodeError | EOFError | zlib.error):
        return "it is damaged, or not a zip"
    return str(getattr(error, "strerror", None) or error)


def _worth_reading(folder: str, names: list[str]) -> list[str]:
    """A folder's names, less litter, environments and the kit's own parts."""
    present = {name.lower().rstrip("/") for name in names}
    unwanted = _LITTER | (set() if "kata" in present else {"tests"})
    if folder == "tests" or (folder == "stages" and present & TEST_FOLDERS["stages"]):
        unwanted |= present - TEST_FOLDERS[folder]
    if "pyvenv.cfg" in present:  # after `python -m venv .`, the student's work lies beside it
        unwanted |= _VENV_FOLDERS | {"pyvenv.cfg", "cachedir.tag"}
    if "conda-meta" in present:
        unwanted |= present - EXERCISE_FILES - {"kata"}
    if "kata" in present:
        unwanted |= {"tools", "docs"}
    if folder.lower() in KATA_FOLDERS or present & {"kata", "given.py", *EXERCISE_FILES}:
        unwanted.add("solutions")
    visible = (name for name in sorted(names) if not name.startswith("."))
    return [name for name in visible if name.lower().rstrip("/") not in unwanted]


def _file(name: str, size: int, opener: Callable[[], IO[bytes]], context: _Context) -> Item:
    kind = PurePosixPath(name).suffix.lower()
    if kind not in _MAX_BYTES or (kind == ".yml" and name != GRADESCOPE_ROSTER):
        return Item(name)
    is_the_download = kind == ".zip" and not context.folders_deep
    if size > _MAX_BYTES[kind] and not is_the_download:
        raise ValueError(f"it is over {_MAX_BYTES[kind] // MB} MB")
    if context.allowance:
        context.allowance.spend(size)
    # The download has no allowance of its own, which one student could use up for everybody.
    elif kind == ".zip" and not is_the_download:
        context = replace(context, allowance=_Allowance(UNPACKED_BYTES + UNPACKED_RATIO * size))
    with opener() as file:
        if kind == ".zip":
            return _zip(name, file, context)
        data = file.read(size)
    return Item(name, roster=data) if kind == ".yml" else _code(name, data, context)


def _zip(name: str, file: IO[bytes], context: _Context) -> Item:
    if context.zips_deep >= MAX_ZIPS_DEEP:
        raise ValueError(f"it lies inside {MAX_ZIPS_DEEP} other zips")
    with TemporaryFile() as copy:
        if context.zips_deep:  # seeking within a compressed file means unpacking it again
            shutil.copyfileobj(file, copy)
        with ZipFile(copy if context.zips_deep else file) as archive:
            inside = replace(context, zips_deep=context.zips_deep + 1)
            return _from_zip(archive, zips.listing(archive), name, inside)


def _code(name: str, data: bytes, context: _Context) -> Item:
    key = name, hashlib.sha256(data).digest()
    if key not in context.seen:
        source = Source.from_bytes(name, data)
        if context.allowance:
            context.allowance.spend(_BYTES_A_LINE * len(source.origins))
        context.seen[key] = source
    return Item(name, source=context.seen[key], location=context.location.as_posix())
