"""Turns somebody's own table into a dataset, and notes all that it had to do to it."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from forest_kata.errors import KataError
from forest_kata.lab.datasets import Array, Dataset, from_table, held_out_rows
from forest_kata.lab.numbers import FileMarks, as_numbers, decimal_marks
from forest_kata.lab.spreadsheet import check_size, folded, read_cells

MIN_ROWS, MAX_CLASSES, MIN_ROWS_A_CLASS = 20, 50, 3
MAX_CATEGORIES = 30
Features = list[tuple[str, Array]]


def read_table(path: Path, target: str | None, seed: int) -> Dataset:
    cells, answers = read_cells(path, target)
    notes = []
    if unlabelled := int(answers.isna().sum()):
        notes.append(f"Rows left out because {answers.name!r} is missing: {unlabelled}.")
        cells, answers = cells[answers.notna()], answers.dropna()
    if len(answers) < MIN_ROWS:
        raise KataError(
            f"The lab needs {MIN_ROWS} rows with a value for {answers.name!r}, "
            f"and {path.name} has {len(answers)}."
        )
    columns = [column for _, column in cells.items()]
    marks = cache(lambda: decimal_marks(columns))
    classes, y = _classes(answers, marks)
    held = held_out_rows(y, seed)
    features: Features = []
    for position, column in enumerate(columns, start=1):
        if column.name or column.notna().any():
            column.name = column.name or f"column {position}"
            made, note = _features(column, marks, held)
            features += made
            notes += [note] if note else []
            check_size(f"{path.name}, with a column for each text value,", len(y), len(features))
    if not features:
        raise KataError(" ".join([f"{path.name} has no column to predict from.", *notes]))
    names, values = zip(*features, strict=True)
    # Not the bare name, or a file called "twins" would be taken for that recipe.
    data = from_table(f"the table {path.name}", names, classes, np.column_stack(values), y, held)
    return replace(data, notes=tuple(notes))


def _classes(answers: "pd.Series[str]", marks: FileMarks) -> tuple[list[str], Array]:
    numbers = as_numbers(answers, marks)
    classes, y = _categories(answers, numbers)
    if len(classes) < 2:
        raise KataError(f"Column {answers.name!r} is the same in every row: nothing to predict.")
    fractional = numbers is not None and bool((numbers % 1).any())
    limit = MAX_CLASSES // 5 if fractional else MAX_CLASSES
    if len(classes) > min(limit, len(y) / MIN_ROWS_A_CLASS):
        kind = "a name" if numbers is None else "a continuous quantity"
        raise KataError(
            f"Column {answers.name!r} has {len(classes)} different values in {len(y)} rows, so it "
            f"looks like {kind}. This forest predicts classes: choose another --target, or group "
            "the values into a few, such as low and high."
        )
    return classes, y


def _categories(
    column: "pd.Series[str]", numbers: "pd.Series[float] | None" = None
) -> tuple[list[str], Array]:
    """Each category as it is first spelled, and each row's category. "Oak" and "oak" are one."""
    keys = column.map(folded) if numbers is None else numbers
    _, firsts, codes = np.unique(keys.to_numpy(), return_index=True, return_inverse=True)
    return [" ".join(cell.split()) for cell in column.iloc[firsts]], codes


def _features(column: "pd.Series[str]", marks: FileMarks, held: Array) -> tuple[Features, str]:
    """The features made of one column, and what the user should know about it."""
    name = str(column.name)
    if column[~held].isna().all():
        return [], f"{name!r} is left out: it is empty in the training rows."
    if column.nunique(dropna=False) == 1:
        return [], f"{name!r} is left out: it is the same in every row."
    numbers = as_numbers(column, marks)
    if numbers is None:
        return _text_features(column)
    if _counts_the_rows(numbers):
        return [], f"{name!r} is left out: it only numbers the rows."
    gaps = int(numbers.isna().sum())
    median = numbers[~held].median()  # the held-out rows must not shape the training rows
    note = f"Missing values in {name!r} set to its median, {median:g}: {gaps}." if gaps else ""
    return [(name, numbers.fillna(median).to_numpy())], note


def _counts_the_rows(numbers: "pd.Series[float]") -> bool:
    """In a table that is sorted by its target, a row number would give the answer away."""
    steps = numbers.diff().iloc[1:]
    return bool((steps > 0).all() and (steps == 1).mean() > 0.5)


def _text_features(column: "pd.Series[str]") -> tuple[Features, str]:
    name = column.name
    values, codes = _categories(column.fillna("(missing)"))
    if len(values) > min(MAX_CATEGORIES, len(column) / 2):
        return [], f"{name!r} is left out: it is text with {len(values)} different values."
    features = [(f"{name} is {value}", (codes == n) * 1.0) for n, value in enumerate(values)]
    if len(values) <= 2:  # the second feature would only mirror the first
        return features[-1:], f"{name!r} is text, so it became a yes-or-no feature."
    return features, f"{name!r} is text, so it became {len(values)} yes-or-no features."
