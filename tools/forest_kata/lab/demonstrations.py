"""The measurement behind each quiz question."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forest_kata.lab.datasets import TRAINING_ROWS, Dataset, divided, shipped
from forest_kata.lab.forest import effort_for, predict_call
from forest_kata.lab.grower import Grower, Plan
from forest_kata.lab.statistics import Statistics
from forest_kata.runner.calls import Call
from forest_kata.trees import Array

PAIRS = 1_000_000
COLUMN = np.array([1.0, 2.0, 4.0, 6.0, 7.0])
COLOURS = np.array(["red", "red", "red", "blue", "red"])
LEARNING_RATE = 0.3


@dataclass(frozen=True)
class Measurement:
    caption: str
    headers: tuple[str, ...]
    rows: dict[str, tuple[float | None, ...]]
    """By label. A column whose header ends in "error" or "share" is shown as percentages."""


def gini(grower: Grower) -> Measurement:
    left = _worked_cut(grower) >= COLUMN
    groups = COLOURS, COLOURS[left], COLOURS[~left]
    return Measurement(
        f"The node, and the two sides that grow cuts it into. From each, {PAIRS:,} random pairs.",
        ("Rows", "Chance that a pair differs"),
        {", ".join(group): (_chance_of_differing(group),) for group in groups},
    )


def gain(grower: Grower) -> Measurement:
    rows: dict[str, tuple[float | None, ...]] = {}
    before = _chance_of_differing(COLOURS)
    for cut in (COLUMN[:-1] + COLUMN[1:]) / 2:
        sides = COLOURS[cut >= COLUMN], COLOURS[cut < COLUMN]
        after = sum(len(side) / len(COLOURS) * _chance_of_differing(side) for side in sides)
        rows[f"{cut:g}"] = before, after, before - after
    caption = f"Impurity from {PAIRS:,} random pairs. grow cut at {_worked_cut(grower):g}."
    return Measurement(caption, ("Cut at", "Impurity before", "After", "Gain"), rows)


def pure(grower: Grower) -> Measurement:
    data = shipped("twins")
    rows: dict[str, tuple[float | None, ...]] = {}
    for label, depth in (("1", 1), ("3", 3), ("6", 6), ("until pure", TRAINING_ROWS)):
        tree = _tree(grower, data.X, data.y, depth)
        rows[label] = tuple(
            float((_predict(grower, tree, X) != y).mean())
            for X, y in ((data.X, data.y), (data.held_out_X, data.held_out_y))
        )
    headers = "Depth", "Training error", "Held-out error"
    return Measurement("One tree on the twins data.", headers, rows)


def subsets(grower: Grower) -> Measurement:
    plans = [Plan(shipped("twins"), k, 100) for k in (6, 1)]
    return _forests("The twins data, which has 6 features.", _finals(grower, plans))


def trees(grower: Grower) -> Measurement:
    [run] = grower.runs("Growing trees", [Plan(shipped("twins"), 1, 1000)])
    return _forests("The twins data.", [run.history[count - 1] for count in (1, 10, 100, 1000)])


def more(grower: Grower) -> Measurement:
    plans = [Plan(shipped("sparse"), 1, 1000), Plan(shipped("sparse"), 10, 30)]
    return _forests("The sparse data.", _finals(grower, plans))


def fewer(grower: Grower) -> Measurement:
    plans = [Plan(shipped("sparse"), k, 100) for k in (10, 5, 1)]
    return _forests("The sparse data.", _finals(grower, plans))


def importance(grower: Grower) -> Measurement:
    usual = _weather()
    banned = replace(usual, held_out_X=usual.held_out_X * [1, 1, 0])
    forests = _finals(grower, [Plan(usual, 2, 100), Plan(banned, 2, 100)])
    roots = zip(usual.features, forests[0].root_features, strict=True)
    return Measurement(
        "Made-up weather, in which humidity and pressure cause rain, and rain causes umbrellas. "
        f"Roots of 100 trees: {', '.join(f'{count} on {name}' for name, count in roots)}.",
        ("New days", "Rainy share", "Forecast error"),
        {
            label: (float(data.held_out_y.mean()), forest.held_out_error)
            for label, data, forest in zip(
                ("as usual", "umbrellas banned"), (usual, banned), forests, strict=True
            )
        },
    )


def boosting(grower: Grower) -> Measurement:
    data = shipped("sparse")
    bagged, boosted = (_stump_errors(grower, data, sequential) for sequential in (False, True))
    return Measurement(
        "The sparse data's training rows. Boosting resamples those that it gets wrong more often.",
        ("Trees", "Bagging's error", "Boosting's error"),
        {str(count): (bagged[count - 1], boosted[count - 1]) for count in (1, 10, 100)},
    )


DEMONSTRATIONS: dict[str, Callable[[Grower], Measurement]] = {
    measure.__name__: measure
    for measure in (gini, gain, pure, subsets, trees, more, fewer, importance, boosting)
}


def _tree(grower: Grower, X: Array, y: Array, max_depth: int) -> dict[str, Any]:
    call = Call("grow", {"X": X, "y": y, "max_depth": max_depth}, effort=effort_for(X))
    return dict(grower.ask([call])[0])


def _predict(grower: Grower, tree: dict[str, Any], X: Array) -> Array:
    return np.array(grower.ask([predict_call(tree, X)])[0])


def _worked_cut(grower: Grower) -> float:
    return float(_tree(grower, COLUMN[:, None], COLOURS, 1)["threshold"])


def _chance_of_differing(labels: Array) -> float:
    first, second = np.random.default_rng(0).choice(labels, size=(2, PAIRS))
    return float((first != second).mean())


def _finals(grower: Grower, plans: list[Plan]) -> list[Statistics]:
    return [run.final for run in grower.runs("Growing trees", plans)]


def _forests(caption: str, forests: list[Statistics]) -> Measurement:
    return Measurement(
        f"{caption} T trees, K features per split.",
        ("Forest", "Single-tree error", "Correlation", "Held-out error"),
        {
            f"T = {f.trees}, K = {f.max_features}": (f.tree_error, f.correlation, f.held_out_error)
            for f in forests
        },
    )


def _weather() -> Dataset:
    humidity, pressure, luck, whim = np.random.default_rng(0).normal(size=(4, 550))
    rain = humidity - pressure + luck > 0
    umbrellas = np.maximum(0, np.round(5 + 15 * rain + 4 * whim))
    X = np.column_stack([humidity, pressure, umbrellas])
    return replace(divided("weather", X, rain), features=("humidity", "pressure", "umbrellas"))


def _stump_errors(grower: Grower, data: Dataset, sequential: bool) -> list[float]:
    """The training error after each of 100 one-split trees. Only the resampling differs."""
    rng, signs = np.random.default_rng(grower.seed), 2 * data.y - 1
    total, errors = np.zeros(len(signs)), []
    for _ in range(100):
        # Boosting weights each row by the slope of the exponential loss.
        weights = np.exp(-signs * total) if sequential else np.ones(len(signs))
        rows = rng.choice(len(signs), len(signs), p=weights / weights.sum())
        stump = _tree(grower, data.X[rows], signs[rows], 1)
        total += LEARNING_RATE * _predict(grower, stump, data.X)
        errors.append(float(((total > 0) != data.y).mean()))
    return errors
