"""Notices saves by comparing the files' contents.

File events never arrive on some mounts, and a size and time stamp miss a quick edit of the same
length. A handful of small files is cheap to read many times a second.
"""

import glob
import time
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from forest_kata.runner.solution import Solution

SMALL_BYTES = 200_000  # a larger file is a notebook, whose size and time stamp have to do
MID_SAVE_SECONDS = 0.1


class Saves:
    def __init__(self, path: Path, solution: Solution) -> None:
        """`path` is one file, a folder of them, or a workspace. `solution` was read from it."""
        if path.is_file():
            self._folders, self._pattern = {path.parent}, glob.escape(path.name)
        else:
            top = (path / "kata" if (path / "kata").is_dir() else path).absolute()
            below = {Path(source.path).absolute().parent for source in solution.modules.values()}
            self._folders = {top, *(folder for folder in below if folder.is_relative_to(top))}
            self._pattern = "[!.]*.*[pP][yY]*"
        self._contents = self._read()

    def changed(self) -> set[str]:
        """The modules that were saved since the last look."""
        before, now = self._contents, self._read()
        # Editors empty a file, or move it away, before they write the new one.
        deadline = time.monotonic() + MID_SAVE_SECONDS
        while any(before[path] and not now.get(path) for path in before):
            if time.monotonic() > deadline:
                break
            time.sleep(0.001)
            now = self._read()
        self._contents = now
        return {path.stem for path in before | now if before.get(path) != now.get(path)}

    def _read(self) -> dict[Path, bytes | tuple[int, int]]:
        contents: dict[Path, bytes | tuple[int, int]] = {}
        with suppress(OSError):
            for path in (path for folder in self._folders for path in folder.glob(self._pattern)):
                with suppress(OSError):
                    if S_ISREG((facts := path.stat()).st_mode):
                        is_small = facts.st_size < SMALL_BYTES
                        contents[path] = (
                            path.read_bytes() if is_small else (facts.st_size, facts.st_mtime_ns)
                        )
        return contents
