"""Measures everything that the page's sliders can reach."""

from dataclasses import dataclass

from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.experiments import (
    ForestResult,
    Study,
    Sweep,
    challenges_on,
    features_to_try,
    scikit_learn_errors,
    study,
)
from forest_kata.lab.grower import Grower
from forest_kata.lab.plane import Plane, choose_plane
from forest_kata.lab.variance import TRAINING_SETS, Variance, variances

COLUMNS, ROWS = 60, 40


@dataclass(frozen=True)
class Survey:
    """Each dict is by features per split."""

    data: Dataset
    max_features: int
    """The setting that `lab` would use in the terminal."""
    plane: Plane | None
    study: Study
    variances: dict[int, Variance]
    """They take many forests each, so some settings may have none."""
    scikit_learn_errors: dict[int, float]

    def trial(self) -> ForestResult:
        runs = self.study.runs
        run, bagging = runs[self.max_features], runs[self.data.width].final
        return ForestResult(
            run.history,
            bagging,
            challenges_on(self.data, run.final, bagging),
            self.scikit_learn_errors.get(self.max_features),
            self.study.importances,
        )

    def sweep(self, trees: int) -> Sweep:
        return Sweep([run.history[trees - 1] for run in self.study.runs.values()], {})


def survey(grower: Grower, data: Dataset, max_features: int, trees: int) -> Survey:
    tried, plane = features_to_try(data, max_features), choose_plane(data, COLUMNS, ROWS)
    studied = study(grower, data, max_features, trees, tried, plane)
    redrawn = {}
    if data.name in RECIPES:
        few = features_to_try(data, max_features, forests_each=TRAINING_SETS)
        redrawn = dict(zip(few, variances(grower, data, few), strict=True))
    theirs = scikit_learn_errors(grower, data, tried, trees)
    return Survey(data, max_features, plane, studied, redrawn, theirs)
