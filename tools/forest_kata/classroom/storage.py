"""Folders and zip archives behind one interface. Nothing is unpacked, and no link is followed."""

import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

MAX_ARCHIVE_ENTRIES = 1_000_000
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Literal["file", "folder", "link"]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    entries: Callable[[], list["Entry"]] = list


def on_disk(path: Path, name: str = "") -> Entry:
    name, facts = _clean(name or path.name), path.lstat()
    if stat.S_ISDIR(facts.st_mode):
        return Entry(name, "folder", entries=lambda: [on_disk(part) for part in path.iterdir()])
    if stat.S_ISREG(facts.st_mode):
        return Entry(name, "file", facts.st_size, lambda: path.open("rb"))
    return Entry(name, "link")


@contextmanager
def archive_entries(file: IO[bytes]) -> Iterator[list[Entry]]:
    try:  # macOS writes names in UTF-8 without saying so
        archive = ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = ZipFile(file)
    with archive:
        if len(archive.infolist()) > MAX_ARCHIVE_ENTRIES:
            raise ValueError(f"it holds over {MAX_ARCHIVE_ENTRIES:,} files")
        yield _listing(archive, _tree(archive))


def _tree(archive: ZipFile) -> dict[str, Any]:
    """Nested dicts, in which a folder's key ends in a slash."""
    root: dict[str, Any] = {}
    for member in archive.infolist():
        *folders, name = member.filename.replace("\\", "/").split("/")
        if ".." in folders:
            continue
        here = root
        for folder in folders:
            here = here if folder in ("", ".") else here.setdefault(f"{folder}/", {})
        if name:
            here[name] = member
    return root


def _listing(archive: ZipFile, folder: dict[str, Any]) -> list[Entry]:
    def entry(name: str, content: Any) -> Entry:
        if isinstance(content, dict):
            return Entry(name[:-1], "folder", entries=partial(_listing, archive, content))
        if stat.S_ISLNK(content.external_attr >> 16):
            return Entry(name, "link")
        return Entry(name, "file", content.file_size, partial(_open, archive, content))

    return [entry(_clean(name), content) for name, content in folder.items()]


def _open(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise ValueError("it needs a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a bound
        raise ValueError("it is not compressed in the usual way (deflate)")
    return archive.open(member)


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
