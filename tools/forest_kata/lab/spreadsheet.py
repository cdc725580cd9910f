"""Reads a CSV file, as spreadsheets save them, into cells of text."""

import csv
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from forest_kata.errors import KataError

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 50, 100_000, 1000, 2_000_000
ENCODING, SEPARATORS = "utf-8-sig", ",;\t|"
HEADER_WITHIN = 30  # rows, to leave room for titles and remarks
NAMES_LISTED = 40
MISSING = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null")


def folded(text: str) -> str:
    """Text without the differences that people do not mean: case, spacing, a final period."""
    return " ".join(normalize("NFKC", text).casefold().split()).removesuffix(".")


def read_cells(path: Path, target: str | None) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    """The other columns, and the target. The index holds the spreadsheet's own row numbers."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise KataError(f"{path.name} is over {MAX_MEGABYTES} MB. Save a sample of its rows.")
    try:
        separator, above, names = _find_header(path, target)
        cells = _parse(path, separator, above, len(names))
    except UnicodeDecodeError:
        raise KataError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    cells = cells.apply(lambda column: column.str.strip())
    repeated_header = (cells == names).all(axis="columns")
    cells = cells.mask(cells.apply(lambda column: column.str.casefold().isin(MISSING)))
    cells = cells[~repeated_header].dropna(how="all").set_axis(names, axis="columns")
    is_target = [folded(name) == folded(target or "") for name in names]
    if sum(is_target) > 1:
        raise KataError(f"{path.name} has {sum(is_target)} columns named {target!r}. Rename one.")
    return cells.loc[:, [not found for found in is_target]], cells.iloc[:, is_target.index(True)]


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise KataError(
            f"{name} is too large. The lab takes up to {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Save a sample of the rows, or fewer columns."
        )


def _find_header(path: Path, target: str | None) -> tuple[str, int, list[str]]:
    """The separator, the number of rows above the header, and the header's names.

    The header is the fullest of the first rows that name the target.
    """
    with path.open(encoding=ENCODING) as file:
        lines = list(islice(file, HEADER_WITHIN))
    try:
        rows = [
            (separator, above, [" ".join(name.split()) for name in row])
            for separator in SEPARATORS
            for above, row in enumerate(csv.reader(lines, delimiter=separator))
        ]
    except csv.Error as error:
        raise KataError(f"{path.name} cannot be read as CSV: {error}.") from None
    rows.sort(key=lambda row: (-sum(map(bool, row[2])), row[1]))
    if not rows or sum(map(bool, rows[0][2])) < 2:
        raise KataError(
            f"{path.name} has no table: it needs a row of column names, separated by commas, "
            "semicolons or tabs."
        )
    for separator, above, names in rows:
        if target and len(names) > 1 and folded(target) in map(folded, names):
            return separator, above, names
    widest = len(rows[0][2])
    _, _, names = min((row for row in rows if _is_nearly_full(row[2], widest)), key=lambda r: r[1])
    listed = ", ".join(filter(None, names[:NAMES_LISTED])) + ", ..." * (widest > NAMES_LISTED)
    problem = f"has no column named {target!r}" if target else "needs --target COLUMN, to predict"
    raise KataError(f"{path.name} {problem}. Its columns are: {listed}")


def _is_nearly_full(names: list[str], width: int) -> bool:
    return len(names) == width and sum(map(bool, names)) > 1


def _parse(path: Path, separator: str, above: int, width: int) -> pd.DataFrame:
    check_size(path.name, 0, width)
    try:
        # The header is read as a row, so that pandas refuses any row that is longer than it.
        cells = pd.read_csv(
            path,
            encoding=ENCODING,
            compression=None,
            sep=separator,
            header=None,
            skiprows=above,
            nrows=min(MAX_ROWS, MAX_CELLS // width) + 2,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        reason = str(error).rpartition("C error: ")[2].strip()
        raise KataError(
            f"{path.name} is not a regular table: {reason}. "
            f"Look for a stray quote or {separator!r}."
        ) from None
    check_size(path.name, len(cells) - 1, width)
    return cells.set_axis(cells.index + above + 1).iloc[1:]
