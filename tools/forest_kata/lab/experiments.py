"""The lab's experiments in the terminal: one setting, every setting, and other draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from forest_kata.lab.challenges import Challenge, challenges
from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.forest import GrownForest
from forest_kata.lab.grower import Grower, Plan, Run
from forest_kata.lab.importance import Importance, Shuffles
from forest_kata.lab.plane import Plane
from forest_kata.lab.regions import Box, Regions, boxes, regions_of_boxes, small_plane
from forest_kata.lab.statistics import Statistics

# A sweep's work grows as rows x features x features. The breast cancer set is just within this.
SWEEP_WORK, ALWAYS_SWEPT_WIDTH = 400_000, 8
FIRST_FRESH_DRAW = 1000  # past the draws that are shipped


@dataclass(frozen=True)
class Study:
    """Forests that differ in their features per split, which is the key of each dict."""

    runs: dict[int, Run]
    boxes: dict[int, list[list[Box]]]
    """How each tree divides the plane."""
    importances: list[Importance]
    """Of one of the forests, and only on a real table."""


@dataclass(frozen=True)
class ForestResult:
    history: Sequence[Statistics]
    bagging: Statistics | None
    challenges: tuple[Challenge, ...]
    scikit_learn_error: float | None
    importances: list[Importance]
    regions: Regions | None = None

    @property
    def forest(self) -> Statistics:
        return self.history[-1]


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


def trial(
    grower: Grower, data: Dataset, max_features: int, trees: int, picture: bool = True
) -> ForestResult:
    """One forest, beside bagging on a recipe and beside scikit-learn on a real table."""
    recipe = data.name in RECIPES
    tried = sorted({max_features, data.width}) if recipe else [max_features]
    plane = small_plane(data) if picture else None
    studied = study(grower, data, max_features, trees, tried, plane)
    forest, widest = studied.runs[max_features], studied.runs[tried[-1]].final
    panels = {"One tree": studied.boxes[tried[-1]][:1]}
    if trees > 1:
        for k in reversed(tried):
            kind = "Bagging" if k == data.width else "Forest"
            panels[f"{kind}, {trees} trees"] = studied.boxes[k]
    return ForestResult(
        forest.history,
        widest if recipe else None,
        challenges_on(data, forest.final, widest),
        scikit_learn_errors(grower, data, tried, trees).get(max_features),
        studied.importances,
        regions_of_boxes(data, plane, panels) if plane else None,
    )


def study(
    grower: Grower,
    data: Dataset,
    max_features: int,
    trees: int,
    tried: Sequence[int],
    plane: Plane | None,
) -> Study:
    """A forest for each setting in `tried`. Importance is measured for `max_features`."""
    divided: dict[int, list[list[Box]]] = {k: [] for k in tried}
    shuffles = Shuffles(data, grower.seed) if data.sources else None

    def look(batch: GrownForest) -> None:
        if plane:
            divided[batch.max_features] += [boxes(tree, plane) for tree in batch.trees]
        if shuffles and batch.max_features == max_features:
            shuffles.add(batch.trees)

    runs = grower.runs("Growing trees", [Plan(data, k, trees) for k in tried], look)
    importances = shuffles.importances() if shuffles else []
    return Study(dict(zip(tried, runs, strict=True)), divided, importances)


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


def challenges_on(data: Dataset, forest: Statistics, bagging: Statistics) -> tuple[Challenge, ...]:
    return challenges(forest, bagging) if data.name == "twins" else ()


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
