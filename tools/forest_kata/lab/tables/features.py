"""Makes features of one column."""

from forest_kata.lab.tables.cells import Column, Numbers, categories, filled, folded, text_values
from forest_kata.lab.tables.leaks import MAYBE_AN_ID, SURELY_AN_ID, gives_away, signs_of_an_id
from forest_kata.lab.tables.numbers import NumberReader, refuse_a_mixture
from forest_kata.trees import Array

MAX_CATEGORIES = 30
Features = list[tuple[str, Array]]


def make_features(
    column: Column, reader: NumberReader, y: Array, held: Array, notes: list[str]
) -> Features:
    known = filled(column)
    if known.index.isin(column.index[held]).all():
        return _left_out(column, "it is empty in the training rows", notes)
    if column.isin(column.iloc[:1]).all():
        return _left_out(column, "it is the same in every row", notes)
    numbers = reader.read(known)
    if numbers is None:
        refuse_a_mixture(known)
        features = _text_features(column, notes)
    else:
        features = _number_features(numbers.reindex(column.index), held, notes)
    if features and gives_away([values for _, values in features], y):
        notes.append(
            f"{column.name!r} gives the target away, or nearly. If it would not be known before "
            "the target is, remove it: the errors below would be too low."
        )
    return features


def _number_features(numbers: Numbers, held: Array, notes: list[str]) -> Features:
    name = str(numbers.name)
    signs = signs_of_an_id(numbers)
    if signs >= SURELY_AN_ID:
        return _left_out(numbers, "it only numbers the rows", notes)
    if signs == MAYBE_AN_ID:
        notes.append(f"{name!r} is kept, but may be an id. If it only numbers the rows, remove it.")
    median = numbers[~held].median()  # the held-out rows must not shape the training rows
    if gaps := int(numbers.isna().sum()):
        notes.append(f"Missing values in {name!r} set to its median, {median:g}: {gaps}.")
    return [(name, numbers.fillna(median).to_numpy())]


def _text_features(column: Column, notes: list[str]) -> Features:
    name = column.name
    limit = min(MAX_CATEGORIES, len(column) / 2)
    if (count := len(set(map(folded, filled(column).unique())))) > limit:
        return _left_out(column, f"it is text with {count} different values", notes)
    cells = text_values(column, notes).reindex(column.index, fill_value="(missing)")
    labels = categories(cells, notes)
    values = labels.cat.categories
    features = [(f"{name} is {value}", (labels == value).to_numpy(float)) for value in values]
    made = f"{len(values)} yes-or-no features"
    if len(values) <= 2:  # the second feature would only mirror the first
        features, made = features[-1:], "a yes-or-no feature"
    notes.append(f"{name!r} is text, so it became {made}.")
    return features


def _left_out(column: "Column | Numbers", reason: str, notes: list[str]) -> Features:
    notes.append(f"{column.name!r} is left out: {reason}.")
    return []
