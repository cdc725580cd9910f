"""One file of a solution as plain Python, and the way back from its lines to its author's."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from forest_kata.course.paths import short_path
from forest_kata.course.stages import STANDING_ALONE
from forest_kata.errors import KataError
from forest_kata.runner.notebooks import SourceLine, notebook_lines, script_lines
from forest_kata.runner.outline import Outline, outline
from forest_kata.text import decode

KERNEL = "<notebook>"
"""The path of what a running notebook has executed. Its cell 0 is the stubs that it has not."""
MB = 1_000_000
MAX_BYTES = {".py": MB, ".ipynb": 50 * MB}


class Place(NamedTuple):
    """A line as its author finds it."""

    file: str
    line: int
    cell: int | None = None
    text: str = ""
    function: str = ""

    def __str__(self) -> str:
        if self.file == KERNEL:
            return f"cell [{self.cell}], line {self.line}" if self.cell else "its cell, and run it"
        file = short_path(self.file)
        return f"{file}, cell {self.cell}, line {self.line}" if self.cell else f"{file}:{self.line}"


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    origins: tuple[tuple[int, int | None], ...] = ()
    """For each line of the text, its own number and its notebook cell, if they differ."""

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> "Source":
        """Raises ValueError, with a reason that follows "cannot be read:"."""
        is_notebook = path.lower().endswith(".ipynb")
        if len(data) > (most := MAX_BYTES[".ipynb" if is_notebook else ".py"]):
            raise ValueError(f"it is over {most // MB} MB")
        return cls.from_lines(path, notebook_lines(decode(data)) if is_notebook else _script(data))

    @classmethod
    def from_lines(cls, path: str, lines: list[SourceLine]) -> "Source":
        if len(text := "\n".join(line.text for line in lines)) > MB:
            raise ValueError("its code is over 1 MB")
        is_plain = not lines or (lines[-1].cell is None and lines[-1].number == len(lines))
        return cls(path, text, () if is_plain else tuple(line[1:] for line in lines))

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                return cls.from_bytes(str(path), file.read(max(MAX_BYTES.values()) + 1))
        except ValueError as error:
            raise KataError(f"{path.name} cannot be read: {error}.") from None

    @property
    def outline(self) -> Outline:
        return outline(self.text, self.path)

    @property
    def functions(self) -> frozenset[str]:
        """Which of the kata's functions it defines, if only as stubs."""
        found = self.outline.definitions
        return frozenset(f for f in STANDING_ALONE if f in found and not found[f].is_import)

    def place(self, line: int, function: str = "") -> Place:
        lines = self.text.split("\n")
        line = max(1, min(line, len(lines)))
        number, cell = self.origins[line - 1] if self.origins else (line, None)
        return Place(self.path, number, cell, lines[line - 1].strip(), function)


@lru_cache(maxsize=16)  # a save changes one of a workspace's ten files
def _script(data: bytes) -> list[SourceLine]:
    return script_lines(decode(data))
