"""Landlock, with which a Linux process gives up its own access to files."""

import ctypes
import os
import struct
from collections.abc import Iterable
from contextlib import suppress

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | _TRUNCATE
OWN = WRITE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER
_RIGHTS_KNOWN_TO = {1: 13, 2: 14, 3: 15}


def call_libc(name: str, *arguments: int | bytes) -> int:
    words = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    result: int = getattr(ctypes.CDLL(None, use_errno=True), name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def version() -> int:
    """The kernel's Landlock ABI, or 0 if it has none."""
    try:
        return call_libc("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(abi: int, grants: Iterable[tuple[str, int]]) -> None:
    """From now on, this process has only these rights to these paths and what is under them."""
    handled = (1 << _RIGHTS_KNOWN_TO[min(abi, 3)]) - 1
    attributes = struct.pack("=Q", handled)
    ruleset = call_libc("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, rights in grants:
        applicable = handled if os.path.isdir(path) else handled & WRITE & ~READ_DIR  # noqa: PTH112
        with suppress(OSError):  # a path that cannot be granted stays out of reach
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights & applicable, descriptor)
            call_libc("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(descriptor)
    call_libc("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
