"""Notices saves by comparing the files' contents.

File events never arrive on some mounts, and a size and time stamp miss a quick edit of the same
length. A handful of small files is cheap to read many times a second.
"""

import glob
import time
from contextlib import suppress
from pathlib import Path

from forest_kata.runner.source import MAX_BYTES

SETTLE_SECONDS = 0.003
MID_SAVE_SECONDS = 0.1


class Saves:
    def __init__(self, path: Path) -> None:
        """`path` is one file, a folder of them, or a workspace."""
        is_file, in_kata = path.is_file(), path / "kata"
        self._folder = path.parent if is_file else in_kata if in_kata.is_dir() else path
        self._pattern = glob.escape(path.name) if is_file else "[!.]*.*py*"
        self._contents = self._read()

    def changed(self) -> set[str]:
        """The modules that were saved since the last look."""
        before, now = self._contents, self._read()
        if now == before:
            return set()
        # Editors empty a file, or move it away, before they write the new one.
        vanished = any(content and not now.get(name) for name, content in before.items())
        time.sleep(MID_SAVE_SECONDS if vanished else SETTLE_SECONDS)
        now = self._contents = self._read()
        return {Path(name).stem for name in before | now if before.get(name) != now.get(name)}

    def _read(self) -> dict[str, bytes]:
        contents = {}
        with suppress(OSError):
            for path in self._folder.glob(self._pattern):
                with suppress(OSError, KeyError), path.open("rb") as file:
                    contents[path.name] = file.read(MAX_BYTES[path.suffix.lower()] + 1)
        return contents
