"""Reads a column of numbers that may be written 1,234.5 or 1.234,5."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from forest_kata.errors import KataError
from forest_kata.lab.tables.cells import Column, Numbers, filled

FEW_VALUES = 8
LARGEST = 1e38  # scikit-learn computes in 32 bits
_GROUPING = {".": ",", ",": "."}
_PLAIN = str.maketrans("−", "-", "$€£%' \u00a0\u202f\u2019")
_NEGATIVE = re.compile(r"\((.+)\)|(.+[.,]\d+)-")


def _pattern(mark: str) -> re.Pattern[str]:
    point, group = re.escape(mark), re.escape(_GROUPING[mark])
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in _GROUPING}


@dataclass
class NumberReader:
    """Knows the whole file, to tell what 1,250 means in a column that does not show it."""

    cells: pd.DataFrame
    separator: str
    notes: list[str]
    training_marks: dict[str, str] = field(default_factory=dict)
    """For a file of new rows, the `marks` of the table that the forest learned from."""
    marks: dict[str, str] = field(default_factory=dict)
    """The decimal mark of each column read so far that has a point or a comma."""

    def read(self, column: Column) -> "Numbers | None":
        """The numbers in cells that are all filled, or None if they are text."""
        spellings = _spellings(column)
        marks = _fitting_marks(spellings)
        if not marks:
            return None
        mark = marks[0] if len(marks) == 1 else self._settle_the_mark(column, spellings)
        if any("," in plain or "." in plain for plain in spellings.values()):
            self.marks[str(column.name)] = mark
        values = {
            cell: float(plain.replace(_GROUPING[mark], "").replace(mark, "."))
            for cell, plain in spellings.items()
        }
        if huge := [cell for cell, value in values.items() if abs(value) > LARGEST]:
            raise KataError(f"{_place(column, huge[0])}, which is too large. Rescale the column.")
        numbers = [values[cell] for cell in column.tolist()]
        return pd.Series(numbers, column.index, dtype=float, name=column.name)

    def require(self, column: Column) -> Numbers:
        """Like `read`, for a column that held numbers in training."""
        if (numbers := self.read(column)) is None:
            raise KataError(
                f"{_place(column, _misfits(_spellings(column))[0])}, where the training table has "
                "numbers. Correct the cell, or leave it empty."
            )
        return numbers

    @cached_property
    def _certain_marks(self) -> set[str]:
        """The decimal marks that some column leaves no doubt about."""
        fitting = (_fitting_marks(_spellings(filled(column))) for _, column in self.cells.items())
        return {marks[0] for marks in fitting if len(marks) == 1}

    def _settle_the_mark(self, column: Column, spellings: dict[str, str]) -> str:
        doubtful = [cell for cell, plain in spellings.items() if "," in plain or "." in plain]
        if not doubtful:
            return "."
        if column.name in self.training_marks:
            return self.training_marks[str(column.name)]
        if len(likely := self._certain_marks or set(self.training_marks.values())) == 1:
            return min(likely)
        seen = "," if "," in doubtful[0] else "."
        if self.separator == "," and seen == ".":
            return "."
        place = _place(column, doubtful[0])
        if len(doubtful) < len(spellings) and self.separator != ",":
            raise KataError(
                f"{place}: is that a decimal mark, or does it separate thousands? "
                "Save the numbers without separators, or with another decimal place."
            )
        # Where every number has the mark, both readings sort the rows alike.
        mark = "." if self.separator == "," else seen
        role = "be a decimal mark" if mark == seen else "separate thousands"
        self.notes.append(f"{place}, where {seen!r} is taken to {role}.")
        return mark


def refuse_a_mixture(column: Column) -> None:
    """One typo must not quietly turn a column of measurements into a column of names."""
    spellings = _spellings(column)
    odd = _misfits(spellings)
    # A few values such as 1, 2 and "more" are categories, and many misfits make it a code.
    if len(spellings) > FEW_VALUES and len(odd) <= 2 + len(spellings) / 10:
        raise KataError(
            f"{_place(column, odd[0])}, unlike the numbers in the rest of the column. "
            "Correct the cell, or leave it empty."
        )


def is_number(cell: str) -> bool:
    return bool(_fitting_marks({cell: cell.translate(_PLAIN)}))


def _misfits(spellings: dict[str, str]) -> list[str]:
    """The cells that are no numbers, under the decimal mark that leaves fewest."""
    by_mark = (
        [cell for cell, plain in spellings.items() if not form.fullmatch(plain)]
        for form in _PATTERNS.values()
    )
    return min(by_mark, key=len)


def _spellings(column: Column) -> dict[str, str]:
    """Each different cell, and what is left of it without units and spaces."""
    cells = dict.fromkeys(column.tolist())
    plain = "\0".join(cells).translate(_PLAIN).split("\0")  # far faster than cell by cell
    signed = (_with_sign(text) if text.endswith((")", "-")) else text for text in plain)
    return dict(zip(cells, signed, strict=False))


def _with_sign(text: str) -> str:
    """Accountants write (1.50) or 1.50- for minus 1.50, and $- for zero."""
    if negative := _NEGATIVE.fullmatch(text):
        return f"-{negative[1] or negative[2]}"
    return "0" if text == "-" else text


def _fitting_marks(spellings: dict[str, str]) -> list[str]:
    return [
        mark for mark, form in _PATTERNS.items() if all(map(form.fullmatch, spellings.values()))
    ]


def _place(column: Column, cell: str) -> str:
    return f"Column {column.name!r} has {cell[:40]!r} in row {column.index[column == cell][0]}"
