"""Lists and opens the members of a zip, without unpacking it."""

import struct
import zlib
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

MAX_MEMBERS = 1_000_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075

Listing = dict[str, "ZipInfo | Listing"]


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
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    standard = member.orig_filename.partition("\0")[0]  # zipfile reads it as code page 437
    raw = standard.encode("cp437")
    try:  # macOS and Linux write UTF-8 without saying so
        return (_unicode_path(member.extra, raw) or raw).decode()
    except UnicodeDecodeError:
        return standard


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes:
    """The UTF-8 name that some tools add. Its checksum shows whether it is still this name's."""
    header = struct.pack("<BL", 1, zlib.crc32(raw_name))
    start = 0
    while start + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, start)
        field = extra[start + 4 : start + 4 + size]
        if kind == _UNICODE_PATH and field.startswith(header):
            return field.removeprefix(header)
        start += 4 + size
    return b""
