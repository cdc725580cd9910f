"""Reads a CSV file, as spreadsheets save them, into cells of text."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from forest_kata.errors import KataError
from forest_kata.lab.tables.cells import filled, folded
from forest_kata.lab.tables.header import Header, find_header
from forest_kata.spreadsheet import read_csv_text

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100_000, 1000, 2_000_000
FIRST_LINES = 200  # enough to tell names from values


def read_cells(
    path: Path, landmark: str | None, keep_spaces: bool = False
) -> tuple[pd.DataFrame, str]:
    """The cells below the row of names that has `landmark` in it, and the separator."""
    # A StringIO would take four bytes a character.
    lines = TextIOWrapper(BytesIO(read_csv_text(path).encode()), encoding="utf-8")
    first = list(islice(lines, FIRST_LINES))
    try:
        header = find_header(path.name, first, landmark)
        return _rows(path.name, chain(first, lines), header, keep_spaces), header.separator
    except csv.Error as error:
        raise KataError(f"{path.name} is not a table: {error}. Look for a stray quote.") from None


def without_target(file: str, cells: pd.DataFrame, target: str) -> tuple[pd.DataFrame, int | None]:
    """The other columns that have a name or a value, each with a name, and the target's place."""
    found = [n for n, name in enumerate(cells.columns) if folded(name) == folded(target)]
    if len(found) > 1:
        raise KataError(f"{file} has {len(found)} columns named {target!r}. Rename one.")
    others = cells.iloc[:, [n for n in range(cells.shape[1]) if n not in found]]
    used = [bool(name) or not filled(column).empty for name, column in others.items()]
    names = [name or f"column {n}" for n, name in enumerate(others.columns, start=1)]
    return others.set_axis(names, axis=1).loc[:, used], found[0] if found else None


def unnamed(name: str) -> bool:
    """Whether `without_target` may have made this name up."""
    return name.startswith("column ") and name.removeprefix("column ").isdecimal()


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise KataError(
            f"{name} is too large. The lab takes up to {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Save a sample of the rows, or fewer columns."
        )


def _rows(file: str, lines: Iterable[str], header: Header, keep_spaces: bool) -> pd.DataFrame:
    """The rows below the header by their numbers, but for empty ones and the header again."""
    width, numbers, all_cells = len(header.names), [], []
    strip = lru_cache(maxsize=2**14)(str.strip)  # so that equal cells share their memory
    check_size(file, 0, width)
    # The added line comes out as an empty row, unless an open quote swallows it.
    reader = csv.reader(chain(lines, "\n"), delimiter=header.separator, skipinitialspace=True)
    for number, row in islice(enumerate(reader, start=1), header.row - 1, None):
        cells = list(map(strip, row))
        if number == header.row:
            names = cells
        elif any(cells) and cells != names:
            if len(cells) > width:
                raise KataError(
                    f"{file} has {len(cells)} cells in row {number}, and {width} column names. "
                    f"Look for a stray quote or {header.separator!r}."
                )
            numbers.append(number)
            all_cells += (row if keep_spaces else cells) + [""] * (width - len(cells))
            check_size(file, len(numbers), width)
    if row:
        raise KataError(f"{file} has a stray quote in row {number}, which is never closed.")
    grid = np.array(all_cells, dtype=object).reshape(-1, width)
    return pd.DataFrame(grid, numbers, header.names, dtype=object)
