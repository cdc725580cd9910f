"""All that the page can show. Its script looks statistics up here, and only adds up votes."""

from itertools import count
from math import isclose
from typing import Any

import numpy as np

from forest_kata.lab.challenges import challenges
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.plane import Plane
from forest_kata.lab.statistics import correlations
from forest_kata.lab.survey import Survey
from forest_kata.lab.variance import TRAINING_SETS, Variance
from forest_kata.trees import SIDES, Array, Tree
from forest_kata.ui import forest as words

SHOWN_DEPTH = 6
MEANINGS = {
    "OOB error": "Out of bag: each training row is judged by the trees whose sample missed it.",
    "Held-out error": "How often the vote is wrong on rows that no tree has seen.",
    "Single-tree error": "The same for one tree alone, on average.",
    "Tree correlation": "How alike two trees' answers are: 1 is identical, 0 unrelated.",
}


def content(survey: Survey, start: int) -> dict[str, Any]:
    """`start` is the features per split to open with."""
    data, runs = survey.data, survey.runs
    finals = [run.final for run in runs.values()]
    roots, trees = words.popular_roots(finals), finals[0].trees
    settings = [_setting(survey, max_features, roots) for max_features in runs]
    steps = [step for each in settings for step in each["steps"]]
    goals = [challenge.goal for challenge in survey.challenges]
    return {
        "start": list(runs).index(start),
        "trees": trees,
        "figures": [[label, MEANINGS[label]] for label in words.figures(finals[0])],
        "challenges": [
            {"goal": goal, "reachable": any(step["met"][n] for step in steps)}
            for n, goal in enumerate(goals)
        ],
        "rootLabels": words.root_labels(data.features, roots),
        "trainingSets": TRAINING_SETS,
        "classes": data.classes,
        "plane": _plane(survey.plane, data) if survey.plane else None,
        "sweeps": [_sweep(survey, number) for number in range(1, trees + 1)],
        "importance": _importance(survey) if survey.importances else None,
        "settings": settings,
    }


def _setting(survey: Survey, max_features: int, roots: list[int]) -> dict[str, Any]:
    data, runs = survey.data, survey.runs
    run, theirs = runs[max_features], survey.scikit_learn_errors.get(max_features)
    steps = [
        {
            "figures": list(words.figures(forest).values()),
            "oob": forest.oob_error,
            "heldOut": forest.held_out_error,
            "roots": words.root_counts(forest, roots),
            "met": [challenge.met for challenge in challenges(data, forest, bagging)],
        }
        for forest, bagging in zip(run.history, runs[data.width].history, strict=True)
    ]
    variance = survey.variances.get(max_features)
    return {
        "features": max_features,
        "name": words.setting(max_features, data.width),
        "steps": steps,
        "boxes": survey.boxes[max_features],
        "correlations": correlations(np.array(run.sample)),
        "tree": _tree(run.first_tree, data),
        "variance": _variance(variance, len(steps)) if variance else None,
        "scikitLearn": None if theirs is None else words.percent(theirs),
    }


def _plane(plane: Plane, data: Dataset) -> dict[str, Any]:
    axes = [
        {
            "name": data.features[feature],
            "centres": centres,
            "yesOrNo": data.is_yes_or_no(feature),
        }
        for feature, centres in plane.axes
    ]
    return {"axes": axes, "points": plane.points, "others": data.width > 2}


def _sweep(survey: Survey, trees: int) -> dict[str, Any]:
    sweep = survey.sweep(trees)
    return {"pick": sweep.pick.max_features, "close": sweep.within_noise}


def _importance(survey: Survey) -> dict[str, Any]:
    data, importances = survey.data, survey.importances
    return {
        "setting": words.setting(survey.max_features, data.width).lower(),
        "rows": words.importance_rows(importances),
        "caption": words.explain_importance(data, importances),
    }


def _variance(variance: Variance, trees: int) -> dict[str, Any]:
    counts = range(1, max(trees, len(variance.measured)) + 1)
    return {
        "measured": variance.measured,
        "predicted": [variance.predicted(number) for number in counts],
        "floor": variance.floor,
        "single": variance.single,
        "rho": variance.floor / variance.single,
    }


def _tree(node: Tree, data: Dataset, depth: int = 0) -> dict[str, Any]:
    """A question's first side is for yes."""
    if "value" in node:
        return {"text": f"class {data.classes[int(node['value'])]}"}
    if depth == SHOWN_DEPTH:
        return {"text": "more splits, not shown"}
    feature = node["feature"]
    left, right = (_tree(node[side], data, depth + 1) for side in SIDES)
    if data.is_yes_or_no(feature):  # yes is 1, which is above the threshold
        return {"text": data.features[feature], "test": "?", "sides": [right, left]}
    test = f" ≤ {threshold_text(node['threshold'], data.X[:, feature])}?"
    return {"text": data.features[feature], "test": test, "sides": [left, right]}


def threshold_text(threshold: float, column: Array) -> str:
    """With enough digits to send every training row the way that the threshold does."""
    below = np.count_nonzero(column <= threshold)
    for digits in count(len(str(int(abs(threshold)))) + 2):
        text = np.format_float_positional(threshold, digits, fractional=False, trim="-")
        only_noise_is_lost = isclose(float(text), threshold, rel_tol=1e-15)
        if only_noise_is_lost or np.count_nonzero(column <= float(text)) == below:
            break
    return text
