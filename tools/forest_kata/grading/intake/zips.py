"""Lists and opens the members of a zip, without unpacking it."""

from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

MAX_MEMBERS = 1_000_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

type Listing = dict[str, ZipInfo | Listing]


def listing(archive: ZipFile) -> Listing:
    """The members as nested dicts, in which a folder's key ends in a slash."""
    if len(archive.infolist()) > MAX_MEMBERS:
        raise ValueError(f"it holds over {MAX_MEMBERS:,} files")
    root: Listing = {}
    for member in archive.infolist():
        *folders, name = _path(member).replace("\\", "/").split("/")
        if ".." in folders:
            continue
        here = root
        for folder in folders:
            if folder not in ("", "."):
                inside = here.setdefault(f"{folder}/", {})
                assert isinstance(inside, dict)
                here = inside
        if name:
            here[name] = member
    return root


def open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise ValueError("it needs a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a bound
        raise ValueError("it is not compressed in the usual way (deflate)")
    return archive.open(member)


def _path(member: ZipInfo) -> str:
    if member.flag_bits & _UTF8_NAME or member.filename != ZipInfo(member.orig_filename).filename:
        return member.filename  # the zip says how it is spelled, by a flag or in an extra field
    try:  # macOS and Linux write UTF-8 without saying so, and zipfile reads it as code page 437
        return member.filename.encode("cp437").decode()
    except UnicodeDecodeError:
        return member.filename
