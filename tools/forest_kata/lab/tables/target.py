"""Finds the classes in the column to predict, and the rows that have one."""

from forest_kata.errors import KataError
from forest_kata.lab.tables.cells import Column, categories, filled, listed, text_values
from forest_kata.lab.tables.numbers import NumberReader

MIN_ROWS, MAX_CLASSES, MIN_ROWS_A_CLASS = 20, 50, 3


def read_classes(answers: Column, reader: NumberReader, notes: list[str]) -> Column:
    """A categorical, with only the rows that have a class."""
    name = answers.name
    answers = _without_lone_rows(answers, notes)
    known = filled(answers)
    numbers = reader.read(known)
    if numbers is None:
        known = text_values(answers, notes)
    if len(missing := answers.drop(known.index)):
        marks = listed(repr(mark) if mark else "empty" for mark in missing.unique())
        notes.append(f"Rows left out because {name!r} is missing ({marks}): {len(missing)}.")
    labels = categories(known, notes, numbers)
    rows, sizes = len(labels), labels.value_counts()
    if rows < MIN_ROWS:
        raise KataError(f"The lab needs {MIN_ROWS} rows with a value for {name!r}, not {rows}.")
    if len(sizes) < 2:
        problem = f"Column {name!r} is the same in every row: nothing to predict."
        raise KataError(" ".join([problem, *notes]))
    fractional = numbers is not None and bool((numbers % 1).any())
    limit = MAX_CLASSES // 5 if fractional else MAX_CLASSES
    if len(sizes) > min(limit, rows / MIN_ROWS_A_CLASS):
        kind = "a name" if numbers is None else "a continuous quantity"
        raise KataError(
            f"Column {name!r} has {len(sizes)} different values in {rows} rows, so it "
            f"looks like {kind}. This forest predicts classes: choose another --target, or group "
            "the values into a few, such as low and high."
        )
    if rare := listed(map(repr, sizes.index[sizes <= MIN_ROWS_A_CLASS])):
        notes.append(f"Classes with {MIN_ROWS_A_CLASS} rows or fewer, too few to learn: {rare}.")
    return labels


def _without_lone_rows(answers: Column, notes: list[str]) -> Column:
    """A row of totals, averages or units makes a class of its own, in whatever language."""
    known = filled(answers)
    lone = known[~categories(known, notes=[]).duplicated(keep=False)]
    if not 0 < len(lone) <= len(known) / 10:  # with more of them, the column is not classes
        return answers
    shown = listed(f"{cell!r} in row {row}" for row, cell in lone.items())
    notes.append(
        f"Rows left out because no other row has their {answers.name!r}, as with a total or a "
        f"typo: {shown}."
    )
    return answers.drop(lone.index)
