"""All that the page can show. Its script computes no statistic: it looks them up here."""

from html import escape
from typing import Any

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.statistics import correlations
from forest_kata.lab.survey import Survey
from forest_kata.lab.variance import TRAINING_SETS, Variance
from forest_kata.ui.forest import figures, percent, popular_roots, setting, shortened

SHOWN_DEPTH = 6


def content(survey: Survey) -> dict[str, Any]:
    data, first = survey.data, survey.runs[survey.max_features].final
    roots = popular_roots([run.final for run in survey.runs.values()])
    return {
        "start": list(survey.runs).index(survey.max_features),
        "trees": first.trees,
        "figures": list(figures(first)),
        "goals": [challenge.goal for challenge in survey.trial(first.max_features, 1).challenges],
        # Plotly reads tags and entities in its labels.
        "rootLabels": [escape(shortened(data.features[j]), quote=False) for j in roots],
        "trainingSets": TRAINING_SETS,
        "settings": [_setting(survey, max_features, roots) for max_features in survey.runs],
    }


def _setting(survey: Survey, max_features: int, roots: list[int]) -> dict[str, Any]:
    run, variance = survey.runs[max_features], survey.variances.get(max_features)
    theirs = survey.scikit_learn_errors.get(max_features)
    steps = [
        {
            "figures": list(figures(forest).values()),
            "oob": forest.oob_error,
            "heldOut": forest.held_out_error,
            "roots": [forest.root_features[j] for j in roots],
            "met": [each.met for each in survey.trial(max_features, forest.trees).challenges],
        }
        for forest in run.history
    ]
    return {
        "name": setting(max_features, survey.data.width),
        "steps": steps,
        "correlations": correlations(np.array(run.sample)),
        "tree": _tree(run.first_tree, survey.data),
        "variance": _variance(variance, len(steps)) if variance else None,
        "scikitLearn": None if theirs is None else percent(theirs),
    }


def _variance(variance: Variance, trees: int) -> dict[str, Any]:
    counts = range(1, max(trees, len(variance.measured)) + 1)
    return {
        "measured": variance.measured,
        "predicted": [variance.predicted(count) for count in counts],
        "floor": variance.floor,
        "single": variance.single,
        "rho": variance.floor / variance.single,
    }


def _tree(node: dict[str, Any], data: Dataset, depth: int = 0) -> dict[str, Any]:
    if "value" in node:
        return {"text": f"class {data.classes[int(node['value'])]}"}
    if depth == SHOWN_DEPTH:
        return {"text": "more splits, not shown"}
    return {
        "text": f"{data.features[node['feature']]} ≤ {node['threshold']:.5g}?",
        "sides": [_tree(node[side], data, depth + 1) for side in ("left", "right")],
    }
