"""Decides what features a column becomes, and makes them for training rows and new rows alike."""

from collections.abc import Callable
from dataclasses import dataclass

from forest_kata.lab.tables.cells import (
    MAYBE_VALUES,
    MISSING,
    Column,
    Numbers,
    categories,
    filled,
    folded,
    listed,
    spelling_key,
    text_values,
)
from forest_kata.lab.tables.leaks import MAYBE_AN_ID, SURELY_AN_ID, gives_away, signs_of_an_id
from forest_kata.lab.tables.numbers import NumberReader, refuse_a_mixture
from forest_kata.trees import Array

MAX_CATEGORIES = 30
GAP = "(missing)"


@dataclass(frozen=True)
class NumberEncoding:
    name: str
    median: float

    @property
    def features(self) -> list[str]:
        return [self.name]

    def encode(self, numbers: Numbers, notes: list[str]) -> list[Array]:
        if gaps := int(numbers.isna().sum()):
            median = f"{self.median:.12g}"
            notes.append(f"Missing values in {self.name!r} set to its median, {median}: {gaps}.")
        return [numbers.fillna(self.median).to_numpy()]


@dataclass(frozen=True)
class TextEncoding:
    name: str
    values: list[str]
    gaps: set[str]
    """The cells that mean missing in this column."""
    key: Callable[[str], str]
    """Is equal for two spellings of one value."""

    @property
    def asked(self) -> list[str]:
        """The values that get a feature. Of two, the second would only mirror the first."""
        return self.values if len(self.values) > 2 else self.values[-1:]

    @property
    def features(self) -> list[str]:
        return [f"{self.name} is {value}" for value in self.asked]

    def encode(self, column: Column, notes: list[str]) -> list[Array]:
        cells = column.mask(column.isin(self.gaps), GAP)
        known = {self.key(value): value for value in self.values}
        values = cells.map({cell: known.get(self.key(cell)) for cell in cells.unique()})
        if len(unseen := cells[values.isna()]):
            like = (
                f"count as {self.values[0]!r}"
                if len(self.values) == 2
                else "count as none of its values"
            )
            notes.append(
                f"Cells in {self.name!r} that training never saw "
                f"({listed(map(repr, unseen.unique()))}) {like}: {len(unseen)}."
            )
        return [(values == value).to_numpy(float) for value in self.asked]


type Encoding = NumberEncoding | TextEncoding
type Features = tuple[Encoding, list[Array]]


def make_features(
    column: Column, reader: NumberReader, y: Array, held: Array, notes: list[str]
) -> Features | None:
    """None for a column that is left out."""
    try:
        encoding, values = _features(column, reader, held, notes)
    except _Useless as reason:
        notes.append(f"{column.name!r} is left out: {reason}.")
        return None
    if gives_away(values, y):
        notes.append(
            f"{column.name!r} gives the target away, or nearly. If it would not be known before "
            "the target is, remove it: the errors below would be too low."
        )
    return encoding, values


class _Useless(Exception):
    """Says why a column cannot help to predict."""


def _features(column: Column, reader: NumberReader, held: Array, notes: list[str]) -> Features:
    known = filled(column)
    if known.index.isin(column.index[held]).all():
        raise _Useless("it is empty in the training rows")
    if column.isin(column.iloc[:1]).all():
        raise _Useless("it is the same in every row")
    numbers = reader.read(known)
    if numbers is None:
        refuse_a_mixture(known)
        return _text_features(column, notes)
    return _number_features(numbers.reindex(column.index), held, notes)


def _number_features(numbers: Numbers, held: Array, notes: list[str]) -> Features:
    name = str(numbers.name)
    signs = signs_of_an_id(numbers)
    if signs >= SURELY_AN_ID:
        raise _Useless("it only numbers the rows")
    if signs == MAYBE_AN_ID:
        notes.append(f"{name!r} is kept, but may be an id. If it only numbers the rows, remove it.")
    median = numbers[~held].median()  # the held-out rows must not shape the training rows
    encoding = NumberEncoding(name, median)
    return encoding, encoding.encode(numbers, notes)


def _text_features(column: Column, notes: list[str]) -> Features:
    name = str(column.name)
    limit = min(MAX_CATEGORIES, len(column) / 2)
    if (count := len(set(map(folded, filled(column).unique())))) > limit:
        raise _Useless(f"it is text with {count} different values")
    cells = text_values(column, notes).reindex(column.index, fill_value=GAP)
    spellings = set(cells.unique())
    gaps = set(MISSING) - spellings.intersection(MAYBE_VALUES)
    values = list(categories(cells, notes).cat.categories)
    encoding = TextEncoding(name, values, gaps, spelling_key(spellings))
    made = f"{len(values)} yes-or-no features" if len(values) > 2 else "a yes-or-no feature"
    notes.append(f"{name!r} is text, so it became {made}.")
    return encoding, encoding.encode(column, notes)
