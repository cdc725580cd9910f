"""Turns notebooks, and the `.py` files that Jupyter and Colab export from them, into Python."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from forest_kata.runner.statements import CELL_BREAK, syntax_error

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_MAGICS_OVER_PYTHON = {"time", "timeit", "capture", "prun", "writefile", "file"}
_MAGIC = re.compile(r"(\s*+)(?:[\w, ]+=\s*)?(?:!(?!=)|%%?[a-z]|(?:pip|conda) install ).*")
_RUN = re.compile(r"(\s*)%run\s+(?:-\w+\s+)*['\"]?(?:.*[/\\])?(\w+)(?:\.py|\.ipynb)?['\"]?\s*")
_JUPYTER_MAGIC = re.compile(r"(\s*)(?:\w+ = )?get_ipython\(\)\.(\w+)(\(.*\))\s*")
_COLAB_MAGIC = "# Commented out IPython magic"


class SourceLine(NamedTuple):
    text: str
    number: int
    """Where its author sees it: in its cell, or else in its file."""
    cell: int | None = None


def notebook_lines(text: str) -> list[SourceLine]:
    """The code cells, numbered among all cells. Raises ValueError if it is no notebook."""
    try:
        codes = {
            number: "".join(cell.get("source", ""))
            for number, cell in enumerate(json.loads(text)["cells"], start=1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("it is not a valid notebook") from None
    return cell_lines(codes)


def cell_lines(codes: dict[int, str]) -> list[SourceLine]:
    """`codes` are by the number of their cell."""
    return [
        line
        for cell, code in codes.items()
        for line in (*_cell_lines(code, cell), SourceLine(CELL_BREAK, 1, cell))
    ]


def script_lines(text: str) -> list[SourceLine]:
    """The lines of a `.py` file, with the magics that an export has disguised worked out."""
    return _without_magics(list(_undisguised(_split(text))))


def _split(text: str) -> list[str]:
    """Not str.splitlines, which also breaks at characters that Python allows inside a line."""
    return re.split(r"\r\n?|\n", text.replace("\0", "").encode(errors="replace").decode())


def _cell_lines(code: str, cell: int | None = None) -> list[SourceLine]:
    if (magic := _CELL_MAGIC.match(code)) and magic[1] not in _MAGICS_OVER_PYTHON:
        return []
    texts = textwrap.dedent("\n".join(_split(code))).split("\n")
    # A cell may hold an export that was pasted back.
    return _without_magics([line._replace(cell=cell) for line in _undisguised(texts)])


def _undisguised(texts: list[str]) -> Iterator[SourceLine]:
    in_colab_cell = commented_out = False
    for number, text in enumerate(texts, start=1):
        # Colab comments out a line magic, and the whole of a cell that has a cell magic.
        if in_colab_cell and (magic := _CELL_MAGIC.match(text.removeprefix("#"))):
            commented_out = magic[1] in _MAGICS_OVER_PYTHON
        commented_out = commented_out and text.startswith("#")
        in_colab_cell = text.startswith(_COLAB_MAGIC) or (in_colab_cell and bool(text))
        if commented_out or (in_colab_cell and text.startswith("# %run")):
            yield SourceLine(text[2:], number)
        elif call := _JUPYTER_MAGIC.fullmatch(text):
            yield from (
                SourceLine(call[1] + line, number) for line in _jupyter_magic(call[2], call[3])
            )
        else:
            yield SourceLine(text, number)


def _jupyter_magic(method: str, arguments: str) -> list[str]:
    """Jupyter exports a magic as a call, with a whole cell's code in one string."""
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if method == "run_cell_magic":
            name, _, code = ast.literal_eval(arguments)
            return [line.text for line in _cell_lines(f"%%{name}\n{code}")] or ["..."]
        if method == "run_line_magic":
            return ["%{} {}".format(*ast.literal_eval(arguments))]
    return ["..."]


def _without_magics(lines: list[SourceLine]) -> list[SourceLine]:
    """`%run` becomes an import. Valid Python is left alone: a line of it may begin with `%`."""
    magics = [_MAGIC.fullmatch(line.text) for line in lines]
    if not any(magics) or not syntax_error("\n".join(line.text for line in lines)):
        return lines

    def replaced(line: SourceLine, indent: str) -> SourceLine:
        run = _RUN.fullmatch(line.text)
        return line._replace(text=indent + (f"from {run[2]} import *" if run else "..."))

    return [replaced(line, m[1]) if m else line for line, m in zip(lines, magics, strict=True)]
