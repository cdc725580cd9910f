"""Measures one setting closely, and the others as far as the terminal or the page shows them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from forest_kata.lab.challenges import Challenge, challenges
from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.experiments import Sweep, features_to_try, scikit_learn_errors
from forest_kata.lab.forest import GrownForest
from forest_kata.lab.grower import Grower, Plan, Run
from forest_kata.lab.importance import Importance, Shuffles
from forest_kata.lab.plane import Plane, choose_plane
from forest_kata.lab.regions import Box, Regions, boxes, regions_of_boxes, small_plane
from forest_kata.lab.statistics import Statistics
from forest_kata.lab.variance import TRAINING_SETS, Variance, variances

COLUMNS, ROWS = 60, 40  # of the page's picture


@dataclass(frozen=True)
class Survey:
    """Each dict is by features per split."""

    data: Dataset
    max_features: int
    """The setting that was asked for."""
    runs: dict[int, Run]
    plane: Plane | None
    boxes: dict[int, list[list[Box]]]
    """How each tree divides the plane."""
    importances: list[Importance]
    """For `max_features`, and only on a real table."""
    scikit_learn_errors: dict[int, float]
    variances: dict[int, Variance] = field(default_factory=dict)
    """They take many forests each, so some settings may have none."""

    @property
    def history(self) -> list[Statistics]:
        return self.runs[self.max_features].history

    @property
    def forest(self) -> Statistics:
        return self.history[-1]

    @property
    def bagging(self) -> Statistics | None:
        return run.final if (run := self.runs.get(self.data.width)) else None

    @property
    def challenges(self) -> tuple[Challenge, ...]:
        return challenges(self.data, self.forest, self.bagging) if self.bagging else ()

    @property
    def scikit_learn_error(self) -> float | None:
        return self.scikit_learn_errors.get(self.max_features)

    def regions(self) -> Regions | None:
        trees, panels = self.forest.trees, {"One tree": self.boxes[max(self.runs)][:1]}
        if trees > 1:
            for k in reversed(self.runs):
                kind = "Bagging" if k == self.data.width else "Forest"
                panels[f"{kind}, {trees} trees"] = self.boxes[k]
        return regions_of_boxes(self.data, self.plane, panels) if self.plane else None

    def sweep(self, trees: int) -> Sweep:
        return Sweep([run.history[trees - 1] for run in self.runs.values()], {})


def for_the_terminal(
    grower: Grower, data: Dataset, max_features: int, trees: int, picture: bool = True
) -> Survey:
    """One forest, beside bagging on a recipe and beside scikit-learn on a real table."""
    tried = sorted({max_features, data.width}) if data.name in RECIPES else [max_features]
    return _survey(grower, data, max_features, trees, tried, small_plane(data) if picture else None)


def for_the_page(grower: Grower, data: Dataset, max_features: int, trees: int) -> Survey:
    """Everything that its sliders can reach."""
    tried, plane = features_to_try(data, max_features), choose_plane(data, COLUMNS, ROWS)
    survey = _survey(grower, data, max_features, trees, tried, plane)
    if data.name not in RECIPES:
        return survey
    few = features_to_try(data, max_features, forests_each=TRAINING_SETS)
    return replace(survey, variances=dict(zip(few, variances(grower, data, few), strict=True)))


def _survey(
    grower: Grower,
    data: Dataset,
    max_features: int,
    trees: int,
    tried: Sequence[int],
    plane: Plane | None,
) -> Survey:
    divided: dict[int, list[list[Box]]] = {k: [] for k in tried}
    shuffles = Shuffles(data, grower.seed) if data.sources else None

    def look(batch: GrownForest) -> None:
        if plane:
            divided[batch.max_features] += [boxes(tree, plane) for tree in batch.trees]
        if shuffles and batch.max_features == max_features:
            shuffles.add(batch.trees)

    grown = grower.runs("Growing trees", [Plan(data, k, trees) for k in tried], look)
    runs = dict(zip(tried, grown, strict=True))
    importances = shuffles.importances() if shuffles else []
    theirs = scikit_learn_errors(grower, data, tried, trees)
    return Survey(data, max_features, runs, plane, divided, importances, theirs)
