"""Turns somebody's own table into a dataset, and notes all that it had to do to it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from forest_kata.errors import KataError
from forest_kata.lab.datasets import Dataset, from_table, held_out_rows
from forest_kata.lab.tables.cells import filled
from forest_kata.lab.tables.features import Features, make_features
from forest_kata.lab.tables.numbers import NumberReader
from forest_kata.lab.tables.spreadsheet import check_size, read_cells
from forest_kata.lab.tables.target import read_classes


def read_table(path: Path, target: str | None, seed: int) -> Dataset:
    cells, answers, separator = read_cells(path, target)
    notes: list[str] = []
    reader = NumberReader(cells, separator, notes)
    labels = read_classes(answers, reader, notes)
    y = labels.cat.codes.to_numpy(dtype=int)
    held = held_out_rows(y, seed)
    features: Features = []
    for position, (name, column) in enumerate(cells.loc[labels.index].items(), start=1):
        if name or not filled(column).empty:
            column.name = name or f"column {position}"
            features += make_features(column, reader, y, held, notes)
            check_size(f"{path.name}, with a column for each text value,", len(y), len(features))
    if not features:
        raise KataError(" ".join([f"{path.name} has no column to predict from.", *notes]))
    names, values = zip(*features, strict=True)
    classes = list(labels.cat.categories)
    # Not the bare name, or a file called "twins" would be taken for that recipe.
    data = from_table(f"the table {path.name}", names, classes, np.column_stack(values), y, held)
    return replace(data, notes=tuple(notes))
