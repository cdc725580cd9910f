"""Turns somebody's own table into a dataset, and notes all that it had to do to it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from forest_kata.errors import KataError
from forest_kata.lab.datasets import Dataset, SourceColumn, from_table, held_out_rows
from forest_kata.lab.tables.features import Encoding, TextEncoding, make_features
from forest_kata.lab.tables.numbers import NumberReader
from forest_kata.lab.tables.reading import check_size, read_cells, without_target
from forest_kata.lab.tables.target import read_classes
from forest_kata.trees import Array


@dataclass(frozen=True)
class LoadedTable:
    """A dataset, and what it takes to read further rows in the same way."""

    data: Dataset
    encodings: list[Encoding]
    separator: str
    decimal_marks: dict[str, str]


def read_table(path: Path, target: str | None, seed: int) -> LoadedTable:
    all_cells, separator = read_cells(path, target)
    cells, position = without_target(path.name, all_cells, target or "")
    assert position is not None  # the row of names was found by it
    notes: list[str] = []
    reader = NumberReader(cells, separator, notes)
    labels = read_classes(all_cells.iloc[:, position], reader, notes)
    y = labels.cat.codes.to_numpy(dtype=int)
    held = held_out_rows(y, seed)
    encodings: list[Encoding] = []
    features: list[Array] = []
    sources: list[SourceColumn] = []
    for _, column in cells.loc[labels.index].items():
        if made := make_features(column, reader, y, held, notes):
            encoding, values = made
            source = SourceColumn(len(encodings), encoding.name, isinstance(encoding, TextEncoding))
            encodings.append(encoding)
            features += values
            sources += [source for _ in values]
            check_size(f"{path.name}, with a column for each text value,", len(y), len(features))
    if not features:
        raise KataError(" ".join([f"{path.name} has no column to predict from.", *notes]))
    names = [name for encoding in encodings for name in encoding.features]
    classes = list(labels.cat.categories)
    # Not the bare name, or a file called "twins" would be taken for that recipe.
    data = from_table(f"the table {path.name}", names, classes, np.column_stack(features), y, held)
    target = all_cells.columns[position]
    data = replace(data, notes=tuple(notes), target=target, sources=tuple(sources))
    return LoadedTable(data, encodings, separator, reader.marks)
