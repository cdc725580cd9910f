"""Reads a column of numbers that may be written 1,234.5 or 1.234,5."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

import pandas as pd

from forest_kata.errors import KataError

Mark = Literal[".", ","]
FEW_VALUES = 8
FileMarks = Callable[[], set[Mark]]
"""Gives the whole file's `decimal_marks`, which few columns need."""
LARGEST = 1e38  # scikit-learn computes in 32 bits
_GROUPING: dict[Mark, str] = {".": ",", ",": "."}
_PLAIN = str.maketrans("−", "-", "$€£%' \u00a0\u202f\u2019")


def _pattern(mark: Mark) -> re.Pattern[str]:
    point, group = re.escape(mark), re.escape(_GROUPING[mark])
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in _GROUPING}


def decimal_marks(columns: Iterable["pd.Series[str]"]) -> set[Mark]:
    """The decimal marks that some column leaves no doubt about."""
    fitting = (_fitting_marks(_spellings(column)) for column in columns)
    return {marks[0] for marks in fitting if len(marks) == 1}


def as_numbers(column: "pd.Series[str]", file_marks: FileMarks) -> "pd.Series[float] | None":
    """The column's numbers, or None if it is text. Missing cells become NaN."""
    spellings = _spellings(column)
    marks = _fitting_marks(spellings)
    if not marks:
        _refuse_a_mixture(column, spellings)
        return None
    doubtful = [cell for cell, plain in spellings.items() if "," in plain or "." in plain]
    if len(marks) > 1 and doubtful:
        marks = list(file_marks())
        if len(marks) != 1:
            raise KataError(
                f"{_place(column, doubtful[0])}: is that a decimal mark, or does it separate "
                "thousands? Save the numbers without separators, or with another decimal place."
            )
    mark = marks[0]
    values = {
        cell: float(plain.replace(_GROUPING[mark], "").replace(mark, "."))
        for cell, plain in spellings.items()
    }
    if huge := [cell for cell, value in values.items() if abs(value) > LARGEST]:
        raise KataError(f"{_place(column, huge[0])}, which is too large. Rescale the column.")
    return column.map(values).astype(float)


def _spellings(column: "pd.Series[str]") -> dict[str, str]:
    """Each different cell, and what is left of it without units and spaces."""
    return {cell: cell.translate(_PLAIN) for cell in column.dropna().unique().tolist()}


def _fitting_marks(spellings: dict[str, str]) -> list[Mark]:
    return [
        mark for mark, form in _PATTERNS.items() if all(map(form.fullmatch, spellings.values()))
    ]


def _refuse_a_mixture(column: "pd.Series[str]", spellings: dict[str, str]) -> None:
    """One typo must not quietly turn a column of measurements into a column of names."""
    misfits = (
        [cell for cell, plain in spellings.items() if not form.fullmatch(plain)]
        for form in _PATTERNS.values()
    )
    odd = min(misfits, key=len)
    # A few values such as 1, 2 and "more" are categories, and many misfits make it a code.
    if len(spellings) > FEW_VALUES and len(odd) <= 2 + len(spellings) / 10:
        raise KataError(
            f"{_place(column, odd[0])}, unlike the numbers in the rest of the column. "
            "Correct the cell, or leave it empty."
        )


def _place(column: "pd.Series[str]", cell: str) -> str:
    return f"Column {column.name!r} has {cell[:40]!r} in row {column.index[column == cell][0]}"
