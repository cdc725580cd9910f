"""Labels to measure, and columns to cut."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from forest_kata.exercises.common.case import Case, Failure, TextTable, without_a_block
from forest_kata.exercises.common.labels import LABEL_SETS
from forest_kata.exercises.common.numbers import About, wrong
from forest_kata.exercises.grow.audit import is_midpoint
from forest_kata.exercises.grow.evidence import arithmetic, impurity
from forest_kata.exercises.grow.gains import TOLERANCE, cuts_of
from forest_kata.runner.calls import Call
from forest_kata.trees import Array
from forest_kata.wording import brief, number

MAX_SHOWN = 8


@dataclass(frozen=True, eq=False)
class GiniCase(Case):
    y: Array

    def call(self) -> Call:
        return Call("gini", {"y": self.y})

    def fault(self, value: Any) -> Failure | None:
        if value == About(right := impurity(self.y), TOLERANCE):
            return None
        counts = list(Counter(self.y.tolist()).values())
        terms = "".join(f" - ({count}/{len(self.y)})**2" for count in counts[:MAX_SHOWN])
        working = (f"1{terms} = {right:.6g}",) if 0 < len(counts) <= MAX_SHOWN else ()
        message = f"This is not the impurity of {brief(self.y.tolist())}."
        return wrong("impurity", message, value, repr(right), working=working)

    def smaller(self) -> Iterator[Case]:
        return (GiniCase(self.y[rows]) for rows in without_a_block(len(self.y)))


class _Cut(NamedTuple):
    """Between two neighbouring values of a column."""

    low: float
    high: float
    gain: float

    @property
    def threshold(self) -> float:
        return middle if (middle := (self.low + self.high) / 2) < self.high else self.low


@dataclass(frozen=True, eq=False)
class SplitCase(Case):
    x: Array
    y: Array

    def call(self) -> Call:
        return Call("best_split", {"x": self.x, "y": self.y}, effort=1 + len(self.y) / 100)

    def fault(self, value: Any) -> Failure | None:
        cuts = self._cuts
        best = max(cuts, key=lambda cut: cut.gain, default=_Cut(0, 0, 0))
        low, high, most = best
        if not (isinstance(value, list) and len(value) == 2 and _is_answer(*value)):
            return self._failure("not_a_pair", "This is not a pair (threshold, gain).", value, best)
        threshold, gain = value
        taken = next(
            (c for c in cuts if threshold is not None and c.low <= threshold < c.high), None
        )
        if most <= TOLERANCE:
            if threshold is None and gain == 0:
                return None
            is_noise = threshold is not None and 0 < gain < TOLERANCE
            kind = "noise_taken_for_gain" if is_noise else "cut_without_gain"
            return self._failure(kind, "No cut of this column gains anything.", value, None)
        if threshold is None:
            kind, message = "no_cut", "A cut of this column does gain."
        elif threshold == high == (low + high) / 2:
            kind, message = "midpoint_rounds_up", f"No float lies between {low!r} and {high!r}."
        elif taken != best:
            is_tied = taken is not None and taken.gain == most
            kind = "cut_tie" if is_tied else "cut"
            message = "A lower threshold gains as much." if is_tied else "Another cut gains more."
        elif not is_midpoint(threshold, low, high):
            kind, message = "cut_place", f"The threshold is not midway between {low} and {high}."
        elif gain != About(most, TOLERANCE):
            kind, message = "cut_gain", "The threshold is right, but that is not its gain."
        else:
            return None
        return self._failure(kind, message, value, best)

    def smaller(self) -> Iterator[Case]:
        for rows in without_a_block(len(self.y)):
            yield replace(self, x=self.x[rows], y=self.y[rows])

    def cases_it_builds_on(self) -> list[Case]:
        return [*gini_cases(0)]

    @cached_property
    def _cuts(self) -> list[_Cut]:
        if len(self.y) < 2:
            return []
        cuts = cuts_of(self.x[:, None], np.unique(self.y, return_inverse=True)[1])
        found = (_Cut(*cuts.around(0, at), float(gain)) for at, gain in enumerate(cuts.gains[:, 0]))
        return [cut for cut in found if cut.low < cut.high]

    def _failure(self, kind: str, message: str, got: Any, best: _Cut | None) -> Failure:
        tables, working, expected = [], [], "(None, 0.0)"
        if len(self.y) <= MAX_SHOWN:
            rows = zip(map(number, self.x.tolist()), map(brief, self.y.tolist()), strict=True)
            tables.append(TextTable(("x", "y"), tuple(rows), "The rows"))
        if cuts := sorted(sorted(self._cuts, key=lambda cut: -cut.gain)[:MAX_SHOWN]):
            marks = {best: "correct"} if best and best.gain > TOLERANCE else {}
            lines = ((number(c.threshold), f"{c.gain:.4g}", marks.get(c, "")) for c in cuts)
            tables.append(TextTable(("cut at", "gain", ""), tuple(lines), "The best cuts"))
            if best and marks:
                expected = f"({(threshold := best.threshold)!r}, {best.gain!r})"
                working.append(arithmetic(f"x <= {threshold:.6g}", self.y, self.x <= threshold))
        shown = tuple(got) if isinstance(got, list) else got
        return wrong(kind, message, shown, expected, tables=tuple(tables), working=tuple(working))


def _is_answer(threshold: Any, gain: Any) -> bool:
    return isinstance(threshold, int | float | None) and isinstance(gain, int | float)


@cache
def gini_cases(seed: int) -> list[GiniCase]:
    rng = np.random.default_rng(seed)
    sizes = (1, 2, 5, 9, 400)
    return [GiniCase(rng.choice(labels, size)) for size in sizes for labels in LABEL_SETS]


@cache
def split_cases(seed: int) -> list[SplitCase]:
    """Unsorted columns with repeats, of whole numbers and of small, large and negative floats."""
    rng = np.random.default_rng(seed)
    return [
        SplitCase(scale * (rng.integers(size, size=size) - 2), rng.choice(labels, size))
        for size, scale in ((3, 1), (5, 1.0), (6, 1 / 7), (8, 1e-9), (12, 1e9), (120, 0.1))
        for labels in LABEL_SETS
    ]


@cache
def mirrored_cases() -> list[SplitCase]:
    """Each cut ties with its mirror image, and floats often round the two gains apart."""
    rng = np.random.default_rng(0)
    halves = [rng.integers(classes, size=size) for size in range(2, 12) for classes in [2, 3] * 4]
    return [SplitCase(np.arange(2.0 * len(half)), np.r_[half, half[::-1]]) for half in halves]


@cache
def useless_cases() -> list[SplitCase]:
    """Both sides are as mixed as the whole, and floats often make that a gain of 1e-17."""
    return [
        SplitCase(
            np.repeat([1.0, 2.0], [left * len(mix), right * len(mix)]), np.tile(mix, left + right)
        )
        for mix in ([1, 1, 2], [1, 1, 2, 3], [1, 1, 1, 2, 2], [1, 2, 3, 3, 3, 3, 3])
        for left, right in ((1, 2), (1, 4), (2, 3), (3, 4), (1, 6), (2, 5), (4, 5))
    ]
