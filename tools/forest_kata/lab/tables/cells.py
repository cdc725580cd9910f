"""What the text of a cell means: when it is missing, and when two spellings are one value."""

import re
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, cast
from unicodedata import normalize

import pandas as pd

type Column = pd.Series[str]
"""Named after its header, and indexed by the spreadsheet's own row numbers."""
type Numbers = pd.Series[float]
MISSING = [
    "".join(letters)
    for mark in ("", ".", "-", "?", "na", "n/a", "#n/a", "nan", "null")
    for letters in product(*({letter, letter.upper()} for letter in mark))  # in any case
]
MAYBE_VALUES = ("NA", "-")  # North America, a negative test
LISTED = 8
_LETTER_PAIRS = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)


def folded(text: str) -> str:
    """Text without the differences that people seldom mean: case, spacing, a final period."""
    return _tidied(text).casefold()


def _tidied(text: str) -> str:
    return " ".join(normalize("NFKC", text).split()).removesuffix(".")


def listed(items: Iterable[str], limit: int = LISTED) -> str:
    shown = list(items)
    return ", ".join([*shown[:limit], "..."] if len(shown) > limit else shown)


def filled(column: Column) -> Column:
    """The cells that are not missing."""
    return column[~column.isin(MISSING)]


def text_values(column: Column, notes: list[str]) -> Column:
    """The cells that are not missing, where a common NA or dash counts as a value."""
    values = filled(column).unique().tolist()
    even_share = len(column) / (len(set(map(folded, values))) + 1)
    for mark in MAYBE_VALUES:
        count = column.isin([mark]).sum()
        if count >= even_share / 3 or (count and mark == "-" and "+" in values):
            values.append(mark)
            notes.append(
                f"{mark!r} is taken for a value of {column.name!r}. "
                "If it means missing, leave those cells empty."
            )
    return column[column.isin(values)]


def categories(column: Column, notes: list[str], numbers: "Numbers | None" = None) -> Column:
    """The column as a categorical, with each value in its commonest spelling."""
    spellings = column.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    key: Callable[[str], Any] = spelling_key(spellings)
    if numbers is not None:
        key = dict(zip(column.tolist(), numbers.tolist(), strict=True)).__getitem__
    groups: dict[Any, list[str]] = {}
    for cell in spellings:
        groups.setdefault(key(cell), []).append(cell)
    if merged := [" = ".join(map(repr, group)) for group in groups.values() if len(group) > 1]:
        notes.append(f"Spellings in {column.name!r} taken for one value: {listed(merged)}.")
    ordered = [groups[value] for value in sorted(groups)]
    codes = {cell: code for code, group in enumerate(ordered) for cell in group}
    names = pd.Index([" ".join(group[0].split()) for group in ordered])
    labels = pd.Categorical.from_codes(column.map(codes).astype(int), names)
    return cast(Column, pd.Series(labels, column.index))


def spelling_key(spellings: Iterable[str]) -> Callable[[str], str]:
    """A function that is equal for those of a column's spellings that mean one value."""
    return _tidied if any(map(_is_genotype, spellings)) else folded


def _is_genotype(cell: str) -> bool:
    """Nobody types Aa or AaBb for a word, so here the case is meant."""
    return bool(_LETTER_PAIRS.fullmatch(cell)) and not (cell.isupper() or cell.islower())
