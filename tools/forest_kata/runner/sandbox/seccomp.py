"""A seccomp filter that allows the calls which computing needs, and refuses all others.

That stops what Landlock does not: sockets of every kind, new processes, signals, and changes
to a file's mode, owner or times.
"""

import errno
import os
import struct
import tomllib
from pathlib import Path

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column, AUDIT_ARCH
_LOAD, _AND, _RETURN = 0x20, 0x54, 0x06
_IF_EQUAL, _IF_AT_LEAST = 0x15, 0x35
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets into struct seccomp_data
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_FIRST_RECENT_CALL = 424
_ALL_BITS = 0xFFFFFFFF
_CLONE_THREAD = 0x10000
_PLAIN_FCNTLS = (0, 1, 2, 3, 4, 1030)  # duplicate, get and set flags; not F_SETOWN, which signals
_PLAIN_IOCTLS = (0x5401, 0x5413, 0x5450, 0x5451)  # TCGETS, TIOCGWINSZ, FIONCLEX, FIOCLEX


def numbers_for(machine: str) -> tuple[int, dict[str, int]] | None:
    """The architecture's id and its allowed calls, or None for a processor that we do not know."""
    if machine not in _MACHINES or struct.calcsize("P") != 8:
        return None
    column, architecture = _MACHINES[machine]
    table = tomllib.loads(Path(__file__).with_name("syscalls.toml").read_text(encoding="utf-8"))
    return architecture, {name: row[column] for name, row in table.items() if row[column] >= 0}


def program(architecture: int, calls: dict[str, int], landlock_abi: int) -> bytes:
    """The filter for this process, as classic BPF."""
    # For each call: which argument to look at, which of its bits, and what they may be.
    conditions: dict[str, tuple[int, int, tuple[int, ...]]] = {
        "clone": (0, _CLONE_THREAD, (_CLONE_THREAD,)),
        "kill": (0, _ALL_BITS, (0, os.getpid())),
        "tgkill": (0, _ALL_BITS, (os.getpid(),)),
        "prlimit64": (0, _ALL_BITS, (0,)),
        "fcntl": (1, _ALL_BITS, _PLAIN_FCNTLS),
        "ioctl": (1, _ALL_BITS, _PLAIN_IOCTLS),
    }
    if landlock_abi < 3:  # it would let a file that is opened for reading be emptied
        harmless = (0, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
        for name, flags in (("open", 1), ("openat", 2)):
            conditions[name] = (flags, os.O_WRONLY | os.O_RDWR | os.O_TRUNC, harmless)
    allow, refuse = _step(_RETURN, _ALLOW), _step(_RETURN, _FAIL_WITH | errno.EPERM)
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1, 0), refuse]
    steps.append(_step(_LOAD, _NUMBER))
    for name, number in calls.items():
        body = [allow]
        if name in conditions:
            argument, bits, values = conditions[name]
            body = [_step(_LOAD, _ARGUMENTS + 8 * argument), _step(_AND, bits)]
            body += [step for value in values for step in (_step(_IF_EQUAL, value, 0, 1), allow)]
            body.append(refuse)
        steps += [_step(_IF_EQUAL, number, 0, len(body)), *body]
    # Told that a recent call such as clone3 does not exist, the C library uses the older one.
    absent = _step(_RETURN, _FAIL_WITH | errno.ENOSYS)
    return b"".join([*steps, _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, 0, 1), absent, refuse])


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_true, skip_if_false, value)
