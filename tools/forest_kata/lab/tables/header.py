"""Finds a table's separator and its row of column names."""

import csv
import re
from itertools import zip_longest
from typing import NamedTuple

from forest_kata.errors import KataError
from forest_kata.lab.tables.cells import folded, listed
from forest_kata.spreadsheet import HEADER_WITHIN

SEPARATORS = ",;\t|"
NAMES_LISTED = 40


class Header(NamedTuple):
    separator: str
    row: int
    names: list[str]

    @property
    def fullness(self) -> int:
        return sum(map(bool, self.names))


def find_header(file: str, lines: list[str], target: str | None) -> Header:
    """The fullest of the first rows that name the target and are unlike the other rows."""
    tables = {
        separator: [
            [" ".join(cell.split()) for cell in cells]
            for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True)
        ]
        for separator in SEPARATORS
    }
    rows = [
        Header(separator, row, names)
        for separator, table in tables.items()
        for row, names in enumerate(table[:HEADER_WITHIN], start=1)
    ]
    rows.sort(key=lambda header: (-header.fullness, header.row))
    for header in rows:
        names = list(map(folded, header.names))
        if target and folded(target) in names:
            fits = _fits(header, tables[header.separator])
            # One name may be a value too, as "spam" is above spam and ham.
            if not (fits[names.index(folded(target))] and _are_values(fits)):
                return header
    if not rows or rows[0].fullness < 2:
        raise KataError(
            f"{file} has no table: it needs a row of column names, separated by commas, "
            "semicolons or tabs."
        )
    full = (row for row in rows if len(row.names) == len(rows[0].names) and row.fullness > 1)
    first = min(full, key=lambda header: header.row)
    shown = listed(filter(None, first.names), NAMES_LISTED)
    if _are_values(_fits(first, tables[first.separator])):
        raise KataError(
            f"{file} seems to have no row of column names: row {first.row} is like the rows below "
            f"it. Add one above it. Row {first.row} is: {shown}"
        )
    problem = f"has no column named {target!r}" if target else "needs --target COLUMN, to predict"
    raise KataError(f"{file} {problem}. Its columns are: {shown}")


def _fits(header: Header, table: list[list[str]]) -> list[bool]:
    """For each name, whether another cell of its column is the same but for its digits."""
    if header.row == 1 and header.names == [str(n) for n in range(len(header.names))]:
        return [False] * len(header.names)  # what pandas calls columns that have no names
    others = [row for row in table if row != header.names]
    columns = list(zip_longest(header.names, *others, fillvalue=""))[: len(header.names)]
    return [bool(name) and _shape(name) in map(_shape, cells) for name, *cells in columns]


def _shape(cell: str) -> str:
    return re.sub(r"\d", "0", cell.casefold())


def _are_values(fits: list[bool]) -> bool:
    return sum(fits) >= max(2, len(fits) / 3)
