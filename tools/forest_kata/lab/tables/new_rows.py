"""Reads the rows to predict as the training table was read, and writes them out with labels."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.lab.tables import LoadedTable
from forest_kata.lab.tables.cells import MISSING, Column, filled, folded, listed
from forest_kata.lab.tables.features import Encoding, TextEncoding
from forest_kata.lab.tables.numbers import NumberReader, is_number
from forest_kata.lab.tables.reading import check_size, read_cells, unnamed, without_target
from forest_kata.spreadsheet import as_cell
from forest_kata.trees import Array


@dataclass(frozen=True, eq=False)
class NewRows:
    cells: pd.DataFrame
    """As the file has them, with an empty column for the predictions."""
    target_position: int
    separator: str
    X: Array
    notes: list[str]


def read_new_rows(path: Path, table: LoadedTable) -> NewRows:
    names = [encoding.name for encoding in table.encodings]
    landmark = next((name for name in names if not unnamed(name)), names[0])
    all_cells, separator = read_cells(path, landmark, keep_spaces=True)
    if all_cells.empty:
        raise KataError(f"{path.name} has column names, but no rows to predict.")
    check_size(f"{path.name}, with a column for each text value,", len(all_cells), table.data.width)
    target = str(table.data.target)
    cells, position = without_target(path.name, all_cells.map(str.strip), target)
    notes: list[str] = []
    # A few rows may not show what 1,250 means, where the training table did.
    marks = table.decimal_marks if separator == table.separator else {}
    reader = NumberReader(cells, separator, notes, marks)
    features: list[Array] = []
    used = cells.iloc[:, _positions(path.name, cells, names)]
    for encoding, (_, column) in zip(table.encodings, used.items(), strict=True):
        try:
            features += _encode(encoding, column, reader, notes)
        except KataError as error:
            raise KataError(f"{path.name}: {error}") from None
    if blank := listed(map(str, used.index[used.isin(MISSING).all(axis=1)])):
        notes.append(f"Rows with no value that the forest uses, whose label is a guess: {blank}.")
    position = _make_room(all_cells, position, target, notes)
    return NewRows(all_cells, position, separator, np.column_stack(features), notes)


def check_destination(path: Path) -> None:
    """Nothing is replaced: an earlier file of predictions may have been corrected by hand."""
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise KataError(f"The lab writes CSV. Use --out {path.with_suffix('.csv')}")
    if not path.parent.is_dir():
        raise KataError(f"There is no folder named {path.parent}")
    if path.exists():
        raise KataError(f"{path} exists, and --out replaces no file. Choose another name.")


def write_predictions(path: Path, new: NewRows, labels: Sequence[str]) -> list[str]:
    """Returns the notes on reading and writing the rows."""
    writer = csv.writer(page := io.StringIO(), delimiter=new.separator)
    grid = np.vstack([new.cells.columns.to_numpy(object), new.cells.to_numpy(object)])
    grid[1:, new.target_position] = labels
    quoted = 0
    for row in grid.tolist():
        written = list(map(_as_text, row))
        quoted += sum(before != after for before, after in zip(row, written, strict=True))
        writer.writerow(written)
    text = page.getvalue()
    check_destination(path)
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))  # for Excel
    if not quoted:
        return new.notes
    return [*new.notes, f"Cells given a ' so that no spreadsheet runs them as formulas: {quoted}."]


def _positions(file: str, cells: pd.DataFrame, names: list[str]) -> list[int]:
    """Where each of the training table's columns is. Letter case counts only if it has to."""
    exact, loose = list(cells.columns), list(map(folded, cells.columns))
    if lacking := [name for name in names if folded(name) not in loose]:
        raise KataError(
            f"{file} lacks columns that the forest uses: {listed(map(repr, lacking))}. "
            "Add them, even empty, or remove them from the training table."
        )
    positions: list[int] = []
    for name in names:
        header, wanted = (exact, name) if name in exact else (loose, folded(name))
        if header.count(wanted) > 1 or header.index(wanted) in positions:
            raise KataError(f"Two columns are named {name!r}, so {file} cannot be matched to them.")
        positions.append(header.index(wanted))
    return positions


def _encode(
    encoding: Encoding, column: Column, reader: NumberReader, notes: list[str]
) -> list[Array]:
    column = column.astype(object).rename(encoding.name)
    if isinstance(encoding, TextEncoding):
        return encoding.encode(column, notes)
    return encoding.encode(reader.require(filled(column)).reindex(column.index), notes)


def _make_room(cells: pd.DataFrame, position: int | None, target: str, notes: list[str]) -> int:
    """The position of a column for the predictions, which is added unless one is there, empty."""
    if position is not None:
        if filled(cells.iloc[:, position].str.strip()).empty:
            return position
        kept = f"{cells.columns[position]} (given)"
        cells.columns = cells.columns.delete(position).insert(position, kept)
        notes.append(f"{target!r} already has values. They are kept as {kept!r}, and not used.")
    cells.insert(cells.shape[1], target, "")
    return cells.shape[1] - 1


def _as_text(cell: str) -> str:
    return cell if (guarded := as_cell(cell)) == cell or is_number(cell) else guarded
