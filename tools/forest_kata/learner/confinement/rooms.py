"""Chooses this system's way of confining a process, and gives each one a scratch folder."""

import os
import platform
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from forest_kata.course.paths import KIT, PACKAGE
from forest_kata.errors import KataError
from forest_kata.learner.confinement import landlock, linux, macos, seccomp
from forest_kata.learner.limits import Limits
from forest_kata.learner.subprocesses import Room

# Shared libraries and their data. Nobody's own files belong in these.
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/sys/devices/system/cpu"),
    *("/System/Library", "/System/Volumes/Preboot", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
)
_NEEDED_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT")
_FOLDER_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")


class CannotConfine(KataError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Other people's code cannot be kept away from your files here: {reason}.\n"
            "None of it has been run. You can:\n"
            "  - use Linux 5.13 or later with Landlock switched on, or macOS; or\n"
            "  - add --unconfined, in a container or virtual machine that holds nothing\n"
            "    private, or for code that you have read and trust."
        )


@dataclass(frozen=True)
class Confinement:
    """A maker of rooms. With no mechanism they have only a scratch folder and few variables."""

    mechanism: str = "none"
    seal: linux.Seal | None = None
    sandbox: tuple[list[Path], list[Path]] | None = None

    @contextmanager
    def __call__(self) -> Iterator[Room]:
        folder = TemporaryDirectory(prefix="forest-kata-", ignore_cleanup_errors=True)
        scratch = Path(folder.name).resolve()
        wrapper = macos.wrapper(*self.sandbox, scratch) if self.sandbox else ()
        try:
            yield Room(wrapper, _environment(scratch), scratch, self.seal)
        finally:
            with suppress(RecursionError):  # folders nested a thousand deep
                folder.cleanup()


def confinement(private: Sequence[Path], limits: Limits) -> Confinement:
    """Code may read Python and its libraries, but not `private` or the kit, wherever they lie."""
    libraries = _libraries()
    kit = [PACKAGE, KIT / "kata", KIT / "tests", *(path / PACKAGE.name for path in libraries)]
    hidden = [path.resolve() for path in (*private, *kit) if path.exists()]
    readable = _readable(libraries)
    if sys.platform == "darwin" and macos.PROGRAM.exists():
        return Confinement("sandbox-exec", sandbox=(readable, hidden))
    if sys.platform != "linux":
        raise CannotConfine(f"the kit has no way to do that on {platform.system()}")
    if not (abi := landlock.version()):
        raise CannotConfine("this kernel has no Landlock, or it is switched off")
    if not (calls := seccomp.numbers_for(platform.machine())):
        raise CannotConfine("the kit's system call filter needs 64-bit x86 or Arm")
    grants = tuple(grant for path in readable for grant in linux.read_grants(path, hidden))
    seal = linux.Seal(abi, grants, calls, limits.megabytes)
    return Confinement(f"Landlock (ABI {abi}) and seccomp", seal)


def _libraries() -> list[Path]:
    """The folders of installed packages. Not all of sys.path, which can hold anything."""
    return [*map(Path, site.getsitepackages()), *_unusual_libraries()]


def _unusual_libraries() -> list[Path]:
    """Where NumPy is, if a process would not find it without our variables: `pip --user`, say."""
    spec = find_spec("numpy")
    homes = [Path(spec.origin).parents[1]] if spec and spec.origin else []
    return [home for home in homes if str(home) not in site.getsitepackages()]


def _readable(libraries: list[Path]) -> list[Path]:
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib")]
    paths = {path.resolve() for path in (*libraries, *python, *map(Path, _SYSTEM))}
    return sorted(path for path in paths if path.exists())


def _environment(scratch: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ},
        **dict.fromkeys(_FOLDER_VARIABLES, str(scratch)),
        "PYTHONPATH": os.pathsep.join(map(str, _unusual_libraries())),
        "PYTHONUTF8": "1",
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the limited addresses
    }
