"""Spells out commands the way this user can paste them."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from forest_kata.course.paths import KIT

NOX_VARIABLE = "FOREST_KATA_UNDER_NOX"
_SCRIPT = Path(sys.argv[0]).absolute()


def kit(command: str, *arguments: str, folder: Path | None = None) -> str:
    """One of the kit's commands, run the way that this one was, here or in another `folder`."""
    if folder is not None:
        with chdir(folder):
            return _without_nox(command, *arguments)
    if os.environ.get(NOX_VARIABLE) and Path.cwd() == KIT:
        return join("nox", "-s", command, *(("--", *arguments) if arguments else ()))
    return _without_nox(command, *arguments)


def _without_nox(*words: str) -> str:
    if _SCRIPT.name == "checker.py":
        return python(_near(_SCRIPT), *words)
    return join(_program("forest-kata", _SCRIPT), *words)


def python(*arguments: str) -> str:
    return join(_program("python", Path(sys.executable)), *arguments)


def _program(name: str, path: Path) -> str:
    """The bare name if the shell would find this very program, and otherwise its path."""
    found = shutil.which(name)
    # `uvx` and `uv run` put their own folder on the PATH of this process, not of the user's shell.
    if found and Path(found).parent == path.parent and "UV" not in os.environ:
        return name
    near = _near(path)
    return near if os.sep in near else f".{os.sep}{near}"


def _near(path: Path) -> str:
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def join(*words: str) -> str:
    if os.name != "nt":
        return shlex.join(words)
    line = subprocess.list2cmdline(words)
    # PowerShell runs a quoted program only after an &, which cmd refuses. Only cmd sets PROMPT.
    return f"& {line}" if line.startswith('"') and "PROMPT" not in os.environ else line
