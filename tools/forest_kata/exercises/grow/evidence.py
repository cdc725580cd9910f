"""The tables and the arithmetic that let a learner work one node by hand."""

from collections import Counter

from forest_kata.exercises.common.case import TextTable
from forest_kata.exercises.grow.gains import Cuts
from forest_kata.trees import Array
from forest_kata.wording import brief, number

MAX_ROWS, MAX_FEATURES = 8, 6


def rows_table(X: Array, y: Array) -> TextTable:
    """The rows themselves or, when they are too many to read, a count of their labels."""
    if len(y) > MAX_ROWS or X.shape[1] > MAX_FEATURES:
        counts = sorted(Counter(y.tolist()).most_common(MAX_ROWS))
        rows = tuple((brief(label), str(count)) for label, count in counts)
        return TextTable(("label", "rows"), rows, f"Its {len(y)} rows")
    headers = (*(f"f{j}" for j in range(X.shape[1])), "label")
    pairs = zip(X.tolist(), y.tolist(), strict=True)
    cells = tuple((*map(number, row), brief(label)) for row, label in pairs)
    return TextTable(headers, cells, "Its rows")


def gains_table(cuts: Cuts, yours: int | None, right: int | None) -> TextTable:
    marks = {right: "correct", yours: "yours" if yours != right else ""}
    features = sorted(range(len(cuts.best)), key=lambda j: (j not in marks, -cuts.best[j]))
    shown = sorted(features[:MAX_FEATURES])
    gains = {cuts.best[j] for j in shown}
    digits = next((n for n in range(3, 17) if len({f"{g:.{n}g}" for g in gains}) == len(gains)), 17)
    rows = tuple(
        (
            f"f{j}",
            number(cuts.midpoint(j, cuts.first_best(j))) if cuts.best[j] else "none",
            f"{cuts.best[j]:.{digits}g}",
            marks.get(j, ""),
        )
        for j in shown
    )
    return TextTable(("", "cut at", "gain", ""), rows, "Each feature's best")


def arithmetic(name: str, y: Array, left: Array) -> str:
    n, sides = len(y), (y[left], y[~left])
    terms = " - ".join(f"{len(side)}/{n} * {impurity(side):.4g}" for side in sides)
    gain = impurity(y) - sum(len(side) / n * impurity(side) for side in sides)
    return f"gain of {name}:  {impurity(y):.4g} - {terms} = {abs(round(gain, 14)):.4g}"


def impurity(y: Array) -> float:
    counts = Counter(y.tolist()).values()
    return 1 - sum(count**2 for count in counts) / len(y) ** 2 if counts else 0.0
