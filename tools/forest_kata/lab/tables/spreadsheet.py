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
from forest_kata.lab.tables.cells import Column, folded
from forest_kata.lab.tables.header import Header, find_header
from forest_kata.text import decode

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 50, 100_000, 1000, 2_000_000
FIRST_LINES = 200  # enough to tell names from values


def read_cells(path: Path, target: str | None) -> tuple[pd.DataFrame, Column, str]:
    """The other columns, the target, and the separator."""
    lines = _lines(path)
    first = list(islice(lines, FIRST_LINES))
    try:
        header = find_header(path.name, first, target)
        cells = _rows(path.name, chain(first, lines), header)
    except csv.Error as error:
        raise KataError(f"{path.name} is not a table: {error}. Look for a stray quote.") from None
    is_target = [folded(name) == folded(target or "") for name in header.names]
    if sum(is_target) > 1:
        raise KataError(f"{path.name} has {sum(is_target)} columns named {target!r}. Rename one.")
    others = cells.loc[:, [not found for found in is_target]]
    return others, cells.iloc[:, is_target.index(True)], header.separator


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise KataError(
            f"{name} is too large. The lab takes up to {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Save a sample of the rows, or fewer columns."
        )


def _lines(path: Path) -> Iterable[str]:
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise KataError(f"{path.name} is over {MAX_MEGABYTES} MB. Save a sample of its rows.")
    data = path.read_bytes()
    text = decode(data)
    # Letters that were lost in decoding could make two classes one.
    if "\0" in text or ("\ufffd" in text and "\ufffd".encode() not in data):
        raise KataError(f'{path.name} is not text that the lab can read. Save it as "CSV UTF-8".')
    # A StringIO would take four bytes a character.
    return TextIOWrapper(BytesIO(text.encode()), encoding="utf-8")


def _rows(file: str, lines: Iterable[str], header: Header) -> pd.DataFrame:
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
            all_cells += cells + [""] * (width - len(cells))
            check_size(file, len(numbers), width)
    if row:
        raise KataError(f"{file} has a stray quote in row {number}, which is never closed.")
    grid = np.array(all_cells, dtype=object).reshape(-1, width)
    return pd.DataFrame(grid, numbers, header.names, dtype=object)
