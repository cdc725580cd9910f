"""Cases for permutation_importance."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Failure
from forest_kata.exercises.common.numbers import About, numbers_in, wrong
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, leaf, split
from forest_kata.wording import brief


@dataclass(frozen=True, eq=False)
class ImportanceCase(Case):
    trees: list[Tree]
    X: Array
    y: Array
    repeats: int
    seed: int
    audited: bool = True
    """False where the columns have too many different values for that."""

    def call(self) -> Call:
        arguments = {"trees": self.trees, "X": self.X, "y": self.y, "repeats": self.repeats}
        effort = 1 + self.X.size * self.repeats * (len(self.trees) + 10) / 20_000
        arguments["rng"] = np.random.default_rng(self.seed)
        return Call("permutation_importance", arguments, effort=effort)

    def errors(self, X: Array) -> Array:
        wrong_rows: Array = np.array(VoteCase(self.trees, X).winners) != self.y
        return wrong_rows

    @cached_property
    def baseline(self) -> float:
        return float(self.errors(self.X).mean())

    @cached_property
    def rises(self) -> list[About]:
        """Each feature's importance over all possible shuffles, give or take what luck can do."""
        n, rises = len(self.y), []
        for j, column in enumerate(self.X.T):
            values, positions = np.unique(column, return_inverse=True)
            chosen = np.arange(self.X.shape[1]) == j
            by_value = np.array([self.errors(np.where(chosen, v, self.X)) for v in values])
            grid = by_value[positions].astype(float)  # [a, b]: row b is wrong with row a's value
            # Hoeffding's variance of a sum over a random permutation.
            centred = grid - grid.mean(axis=0) - grid.mean(axis=1)[:, None] + grid.mean()
            spread = np.sqrt((centred**2).sum() / (n - 1) / self.repeats) / n
            luck = 8 * spread + 8 / (n * self.repeats) if spread > 1e-9 else 1e-9
            rises.append(About(grid.mean() - self.baseline, luck))
        return rises

    def fault(self, value: Any) -> Failure | None:
        width = self.X.shape[1]
        if not numbers_in(value, width):
            message = f"X has {width} features, and the answer is not one number for each."
            return wrong("importance_shape", message, value, f"{width} numbers")
        if self.audited and value != self.rises:
            j = next(j for j in range(width) if value[j] != self.rises[j])
            message = f"Shuffling feature {j} changes the error, from {self.baseline:.3g}, by "
            message += f"{self.rises[j]}. You gave {value[j]:.3g}."
            return wrong("importance", message, value, brief(self.rises))
        return None


@cache
def importance_cases(seed: int) -> dict[str, ImportanceCase]:
    stump, other = (split(j, 0.5, leaf(0), leaf(1)) for j in (1, 2))
    # Feature 1 is the label but for a tenth of the rows. Feature 2 is its opposite, 3 is unused.
    y = np.repeat([0, 1], [60, 40])
    noisy = np.where(np.arange(100) % 10 == 0, 1 - y, y)
    X = np.column_stack([np.arange(100) % 2, noisy, 1 - y, np.arange(100) % 3]).astype(float)
    return {
        "one tree": ImportanceCase([stump], X, y, 8, seed),
        "misled": ImportanceCase([other], X, y, 8, seed),
        "a vote": ImportanceCase([other, stump, stump], X, y, 8, seed),
        "one label": ImportanceCase([stump], X, np.zeros(100, int), 3, seed),
        "two rows": ImportanceCase([stump], np.array([[5.0, 0], [5, 1]]), np.arange(2), 300, seed),
        "words": ImportanceCase(
            [split(1, 0.5, leaf("elm"), leaf("oak"))], X, np.array(["elm", "oak"])[y], 5, seed
        ),
    }
