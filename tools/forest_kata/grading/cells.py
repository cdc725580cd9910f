"""Finds the rows, ids and numbers in the instructor's CSV files, however they were saved."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.spreadsheet import HEADER_WITHIN, read_csv_text

type Cells = list[str]


def read_rows(path: Path, is_header: Callable[[Cells], bool], wanted: str) -> list[Cells]:
    """The header, and each row below it that is not empty, all of one length."""
    if not (text := read_csv_text(path)).strip():
        return []
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        with suppress(csv.Error):
            for row in islice(rows, HEADER_WITHIN):
                if is_header(list(map(folded, row))):
                    return _padded(path, row, rows)
    raise KataError(f"{path} has no row of column names {wanted}.")


def folded(text: str) -> str:
    return " ".join(text.split()).casefold()


def id_key(text: str) -> str:
    """The same for an id as it was, and as a spreadsheet or Brightspace writes it."""
    key = folded(text).lstrip("'#")
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", key)


def number_in(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    is_number = re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text := text.strip())
    return float(text.replace(",", ".")) if is_number else None


def _padded(path: Path, header: Cells, below: Iterable[Cells]) -> list[Cells]:
    try:
        rows = [row for row in below if "".join(row).strip()]
    except csv.Error:
        raise KataError(f"{path} has a stray quote, so its rows cannot be told apart.") from None
    width = max(at for at, name in enumerate(header, start=1) if name.strip())
    if long := next((row for row in rows if "".join(row[width:]).strip()), None):
        raise KataError(
            f"In {path}, the row of {long[0][:40]!r} has more cells than there are column names. "
            "Put quotes around a cell that has a comma."
        )
    return [(row + [""] * width)[:width] for row in (header, *rows)]
