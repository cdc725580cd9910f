"""The folder that a worker may write in."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

MAX_MEGABYTES, MAX_FILES = 64, 200
_PREFIX = "forest-kata-of-"


def make_scratch() -> Path:
    _remove_abandoned()
    return Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-")).resolve()


def remove_scratch(folder: Path) -> None:
    with suppress(RecursionError):  # folders nested a thousand deep
        shutil.rmtree(folder, ignore_errors=True)


def is_overfull(folder: Path) -> bool:
    waiting, files, size = [str(folder)], 0, 0
    try:
        while waiting:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                    if files > MAX_FILES or size > MAX_MEGABYTES * 2**20:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
    except OSError as error:  # a file may vanish while we look, but may not be hidden from us
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


@cache
def _remove_abandoned() -> None:
    """A run that is killed cannot tidy up, so the next one does."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*-*"):
        owner = folder.name.removeprefix(_PREFIX).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            remove_scratch(folder)
