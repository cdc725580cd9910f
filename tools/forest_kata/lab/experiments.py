"""The lab's experiments that compare settings: every setting, and other draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.grower import Grower, Plan
from forest_kata.lab.statistics import Statistics

# A sweep's work grows as rows x features x features. The breast cancer set is just within this.
SWEEP_WORK, ALWAYS_SWEPT_WIDTH = 400_000, 8
FIRST_FRESH_DRAW = 1000  # past the draws that are shipped


@dataclass(frozen=True)
class Sweep:
    forests: Sequence[Statistics]
    scikit_learn_errors: dict[int, float]

    @property
    def pick(self) -> Statistics:
        """The lowest OOB error. A tie goes to the fewest features, which are the cheapest."""
        return min(self.forests, key=_oob_error)

    @property
    def noise(self) -> float:
        """Two standard errors of the difference between two OOB errors near the pick's."""
        rows = self.pick.oob_rows + 4  # Agresti and Coull's extra rows: an error of 0 has noise too
        share = (_oob_error(self.pick) * self.pick.oob_rows + 2) / rows
        return 2 * sqrt(2 * share * (1 - share) / rows)

    @property
    def within_noise(self) -> list[int]:
        """The settings that OOB error cannot tell from the pick, the pick included."""
        highest = _oob_error(self.pick) + self.noise
        return [forest.max_features for forest in self.forests if _oob_error(forest) <= highest]


@dataclass(frozen=True)
class Draws:
    pairs: Sequence[tuple[Statistics, Statistics]]
    """For each draw, the forest and bagging."""

    @property
    def wins(self) -> int:
        return sum(a.held_out_error < b.held_out_error for a, b in self.pairs)

    @property
    def losses(self) -> int:
        return sum(a.held_out_error > b.held_out_error for a, b in self.pairs)

    @property
    def ties(self) -> int:
        return len(self.pairs) - self.wins - self.losses

    @property
    def less_correlated(self) -> int:
        measured = [(a.correlation, b.correlation) for a, b in self.pairs]
        return sum(a is not None and b is not None and a < b for a, b in measured)


def sweep(grower: Grower, data: Dataset, max_features: int, trees: int) -> Sweep:
    tried = features_to_try(data, max_features)
    runs = grower.runs("Growing forests", [Plan(data, k, trees) for k in tried])
    return Sweep([run.final for run in runs], scikit_learn_errors(grower, data, tried, trees))


def other_draws(grower: Grower, data: Dataset, max_features: int, trees: int, count: int) -> Draws:
    plans = [
        Plan(draw, k, trees)
        for draw in fresh_draws(data, count, grower.seed)
        for k in (max_features, data.width)
    ]
    finals = [run.final for run in grower.runs("Racing on other draws", plans)]
    return Draws(list(zip(finals[::2], finals[1::2], strict=True)))


def fresh_draws(data: Dataset, count: int, seed: int) -> list[Dataset]:
    first = FIRST_FRESH_DRAW * (seed + 1)
    return [RECIPES[data.name](first + number) for number in range(count)]


def features_to_try(data: Dataset, wanted: int, forests_each: int = 1) -> list[int]:
    """Every number of features per split or, where that would take minutes, the powers of two."""
    if data.width <= ALWAYS_SWEPT_WIDTH or forests_each * data.X.size * data.width <= SWEEP_WORK:
        return list(range(1, data.width + 1))
    return sorted({wanted, data.width, *(2**n for n in range(data.width.bit_length()))})


def scikit_learn_errors(
    grower: Grower, data: Dataset, tried: Sequence[int], trees: int
) -> dict[int, float]:
    """Held-out errors by features per split. None on the recipes, which need no extra package."""
    if data.name in RECIPES:
        return {}
    from forest_kata.lab.scikit import held_out_error

    errors = {}
    for done, max_features in enumerate(tried):
        grower.progress("Running scikit-learn", done / len(tried))
        errors[max_features] = held_out_error(data, max_features, trees, grower.seed)
    return errors


def _oob_error(forest: Statistics) -> float:
    return 1.0 if forest.oob_error is None else forest.oob_error
