"""Confinement on Linux. The process puts it on itself, and cannot take it off."""

import ctypes
import os
import signal
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from forest_kata.runner.sandbox import landlock, seccomp
from forest_kata.runner.sandbox.landlock import call_libc

_SET_PARENT_DEATH_SIGNAL, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 1, 22, 38
_SECCOMP_FILTER = 2
_CAPABILITY_VERSION = 0x20080522
# Libraries reserve far more addresses than they use. The checker watches what is really used.
SPARE_ADDRESS_MEGABYTES = 2048
MAX_FILE_BYTES = 16 * 2**20
MAX_OPEN_FILES = 64


@dataclass(frozen=True)
class Seal:
    """Called in the process to be confined, whose current folder is its scratch folder."""

    landlock_abi: int
    grants: tuple[tuple[str, int], ...]
    system_calls: tuple[int, dict[str, int]]
    megabytes: int

    def __call__(self) -> None:
        call_libc("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        own = [(os.curdir, landlock.OWN), (os.devnull, landlock.WRITE)]
        own.append(("/proc/self/maps", landlock.READ))  # some libraries read it on import
        landlock.restrict(self.landlock_abi, (*self.grants, *own))
        # Without capabilities, root cannot raise the limits again.
        call_libc("capset", struct.pack("=Ii", _CAPABILITY_VERSION, 0), bytes(24))
        call_libc("prctl", _SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        self._limit_resources()
        steps = seccomp.program(*self.system_calls, self.landlock_abi)
        buffer = ctypes.create_string_buffer(steps)
        program = struct.pack("HP", len(steps) // 8, ctypes.addressof(buffer))
        call_libc("prctl", _SET_SECCOMP, _SECCOMP_FILTER, program, 0, 0)

    def _limit_resources(self) -> None:
        import resource

        for kind, most in (
            (resource.RLIMIT_AS, (self.megabytes + SPARE_ADDRESS_MEGABYTES) * 2**20),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            _, ceiling = resource.getrlimit(kind)
            limit = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            resource.setrlimit(kind, (limit, limit))


def read_grants(folder: Path, hidden: Sequence[Path]) -> Iterator[tuple[str, int]]:
    """Rights to read all of a folder but its hidden parts. Landlock has no way to say "except"."""
    if folder in hidden:
        return
    if not (inside := [path for path in hidden if path.is_relative_to(folder)]):
        yield str(folder), landlock.READ
        return
    yield str(folder), landlock.READ_DIR
    for part in folder.iterdir():
        if not part.is_symlink():
            yield from read_grants(part, inside)
