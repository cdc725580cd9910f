"""Starts processes that are kept away from files, the network and other processes."""

import os
import platform
import site
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from forest_kata.course.paths import KIT, PACKAGE
from forest_kata.errors import KataError
from forest_kata.runner.sandbox import landlock, linux, macos, seccomp
from forest_kata.runner.sandbox.forking import Forked, Template

GUARDS = {
    "reading": "reading your files",
    "writing": "changing your files",
    "environment": "reading your environment variables",
    "network": "using the network",
    "signals": "signalling other processes",
    "processes": "starting processes",
}
# Shared libraries and their data. Nobody's own files belong in these.
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/sys/devices/system/cpu"),
    *("/System/Library", "/System/Volumes/Preboot", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
)
_FOLDER_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the limited addresses
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
}


class CannotConfine(KataError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Code cannot be kept away from your files here: {reason}.\n"
            "None of it has been run. For other people's code, use Linux 5.13 or later with\n"
            "Landlock switched on (WSL 2 will do), or macOS. For code that you wrote yourself,\n"
            "add --unconfined."
        )


@dataclass(frozen=True)
class Sandbox:
    """A way to confine a process. The default gives it a scratch folder and stops nothing."""

    mechanism: str = "none"
    seal: linux.Seal | None = None
    """On Linux: sent to the process, which calls it before it gets any of a solution."""
    profile: macos.Profile | None = None
    in_force: tuple[str, ...] = ()
    """The guards that the self-test has seen to hold."""

    @property
    def not_in_force(self) -> tuple[str, ...]:
        return tuple(guard for guard in GUARDS if guard not in self.in_force)

    def start(self, scratch: Path) -> subprocess.Popen[bytes] | Forked:
        folders = dict.fromkeys(_FOLDER_VARIABLES, str(scratch))
        if self.seal:
            _TEMPLATE.start(_variables())
            return Forked(_TEMPLATE, folders, scratch)
        return subprocess.Popen(
            [*(self.profile.command(scratch) if self.profile else ()), *_command("worker_process")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=_variables() | folders if self.profile else os.environ | _VARIABLES,
            cwd=scratch,
            start_new_session=True,
        )


def system_sandbox(private: Sequence[Path], megabytes: int) -> Sandbox:
    """Code may read Python and its libraries, but not `private` or the kit, wherever they lie."""
    libraries = [*map(Path, site.getsitepackages()), *_unusual_libraries()]
    kit = [PACKAGE, KIT / "kata", KIT / "tests", *(path / PACKAGE.name for path in libraries)]
    hidden = [path.resolve() for path in (*private, *kit) if path.exists()]
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib")]
    wanted = {path.resolve() for path in (*libraries, *python, *map(Path, _SYSTEM))}
    readable = sorted(path for path in wanted if path.exists())
    if sys.platform == "darwin" and macos.PROGRAM.exists():
        return Sandbox("sandbox-exec", profile=macos.Profile(readable, hidden))
    if sys.platform != "linux":
        raise CannotConfine(f"the kit has no way to do that on {platform.system()}")
    if not (abi := landlock.version()):
        raise CannotConfine("this kernel has no Landlock, or it is switched off")
    if not (calls := seccomp.numbers_for(platform.machine())):
        raise CannotConfine("the kit's system call filter needs 64-bit x86 or Arm")
    grants = tuple(grant for path in readable for grant in linux.read_grants(path, hidden))
    return Sandbox(f"Landlock (ABI {abi}) and seccomp", linux.Seal(abi, grants, calls, megabytes))


def warm_up() -> None:
    """Let the process that workers are forked from load NumPy, while this one does the same."""
    if sys.platform == "linux":
        _TEMPLATE.start(_variables())


def _variables() -> dict[str, str]:
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    return kept | _VARIABLES | {"PYTHONPATH": os.pathsep.join(map(str, _unusual_libraries()))}


def _unusual_libraries() -> list[Path]:
    """Where NumPy is, if a process would not find it without our variables: `pip --user`, say."""
    spec = find_spec("numpy")
    homes = [Path(spec.origin).parents[1]] if spec and spec.origin else []
    return [home for home in homes if str(home) not in site.getsitepackages()]


def _command(module: str) -> list[str]:
    """Runs a module's `main` from this very copy of the package, installed or not."""
    boot = (
        "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv.pop()); import forest_kata; "
        f"del sys.path[0]; from forest_kata.runner.{module} import main; main()"
    )
    return [sys.executable, "-P", "-c", boot, str(PACKAGE.parent)]


_TEMPLATE = Template(_command("sandbox.forking"))
