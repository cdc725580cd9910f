"""Measures everything that the page's sliders can reach."""

from dataclasses import dataclass

from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.experiments import Trial, challenges_on, scikit_learn_errors, settings
from forest_kata.lab.grower import Grower, Plan, Run
from forest_kata.lab.variance import TRAINING_SETS, Variance, variances


@dataclass(frozen=True)
class Survey:
    """Each dict is by features per split."""

    data: Dataset
    max_features: int
    """The setting to show first."""
    runs: dict[int, Run]
    variances: dict[int, Variance]
    scikit_learn_errors: dict[int, float]

    def trial(self, max_features: int, trees: int) -> Trial:
        history = self.runs[max_features].history[:trees]
        bagging = self.runs[self.data.width].history[trees - 1]
        met = challenges_on(self.data, history[-1], bagging)
        return Trial(history, bagging, met, self.scikit_learn_errors.get(max_features))


def survey(grower: Grower, data: Dataset, max_features: int, trees: int) -> Survey:
    recipe = data.name in RECIPES
    tried = settings(data, max_features, forests_each=TRAINING_SETS if recipe else 1)
    runs = grower.runs("Growing forests", [Plan(data, k, trees) for k in tried])
    return Survey(
        data,
        max_features,
        dict(zip(tried, runs, strict=True)),
        dict(zip(tried, variances(grower, data, tried), strict=True)) if recipe else {},
        scikit_learn_errors(grower, data, tried, trees),
    )
