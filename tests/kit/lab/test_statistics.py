"""Each statistic against a computation that shares no code with it."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from statistics import correlation, fmean

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from forest_kata.lab.challenges import challenges
from forest_kata.lab.datasets import Dataset, draw_twins, shipped
from forest_kata.lab.experiments import Draws, Sweep, features_to_try
from forest_kata.lab.forest import GrownForest, bootstrap, grow_forest
from forest_kata.lab.grower import Plan
from forest_kata.lab.scikit import bundled
from forest_kata.lab.statistics import Statistics, correlations, statistics
from forest_kata.lab.variance import variance_of, variances
from lab_support import reference_grower

grower = pytest.fixture(reference_grower)
SOME = Statistics(1, 60, 0.32, 150, 150, 0.2, 0.3, 0.339, (60,))


def walk(tree, x):
    if "value" in tree:
        return tree["value"]
    return walk(tree["left" if x[tree["feature"]] <= tree["threshold"] else "right"], x)


def vote(labels):
    return min(Counter(labels).items(), key=lambda item: (-item[1], item[0]))[0]


def forest_that_predicts(predictions):
    predictions = np.array(predictions)
    y = np.unique(predictions)
    data = Dataset(
        "made up", ("f0",), y[:, None], y, predictions.T, predictions[0], classes=tuple("abcd")
    )
    nothing = np.zeros((len(predictions), len(y)), dtype=int)
    return GrownForest(
        data, 1, [{"value": 0}] * len(predictions), nothing > 0, nothing, predictions
    )


@pytest.mark.parametrize("count", [1, 2, 4, 31])
@pytest.mark.parametrize("name", ["twins", "wine"])
def test_errors_and_roots_of_the_first_trees(grower, name, count):
    data = shipped(name) if name == "twins" else bundled(name, 0)
    trees = grow_forest(grower.ask, data, 2, range(count), 0).trees
    bags = [set(bootstrap(data, 0, number)[0].tolist()) for number in range(count)]
    oob_wrong = [
        vote(ballots) != data.y[row]
        for row, x in enumerate(data.X)
        if (ballots := [walk(t, x) for t, bag in zip(trees, bags, strict=True) if row not in bag])
    ]
    held_out = list(zip(data.held_out_X, data.held_out_y, strict=True))

    got = grower.runs("", [Plan(data, 2, 40)])[0].history[count - 1]

    assert (got.trees, got.oob_rows, got.training_rows) == (count, len(oob_wrong), len(data.y))
    assert got.oob_error == pytest.approx(fmean(oob_wrong))
    assert got.held_out_error == pytest.approx(
        fmean(vote(walk(tree, x) for tree in trees) != label for x, label in held_out)
    )
    assert got.tree_error == pytest.approx(
        fmean(walk(tree, x) != label for tree in trees for x, label in held_out)
    )
    roots = Counter(tree["feature"] for tree in trees)
    assert got.root_features == tuple(roots[j] for j in range(data.width))


def test_correlation_is_pearsons_averaged_over_pairs(grower):
    forest = grow_forest(grower.ask, shipped("twins"), 2, range(12), 0)
    rows = forest.held_out_predictions.tolist()
    expected = fmean(correlation(a, b) for a, b in combinations(rows, 2))
    assert statistics(forest).correlation == pytest.approx(expected)
    assert np.allclose(correlations(forest.held_out_predictions), np.corrcoef(rows))


def test_correlation_of_many_classes_ignores_their_numbering():
    rng = np.random.default_rng(0)
    predictions = np.where(rng.random((5, 80)) < 0.6, rng.integers(4, size=80), 2)

    def covariance(a, b):
        return sum(np.cov(a == label, b == label)[0, 1] for label in range(4))

    expected = fmean(
        covariance(a, b) / (covariance(a, a) * covariance(b, b)) ** 0.5
        for a, b in combinations(predictions, 2)
    )
    for numbering in ([0, 1, 2, 3], [3, 0, 2, 1]):
        renumbered = forest_that_predicts(np.array(numbering)[predictions])
        assert statistics(renumbered).correlation == pytest.approx(expected)


def test_a_constant_tree_has_no_correlation():
    varying, constant = [0, 1, 1], [1, 1, 1]
    assert statistics(forest_that_predicts([varying, constant])).correlation is None
    three = statistics(forest_that_predicts([varying, constant, varying]))
    assert three.correlation == pytest.approx(1)
    assert (three.oob_error, three.oob_rows) == (None, 0)
    assert correlations(np.array([varying, constant]))[0] == [pytest.approx(1), None]


def test_variance_recovers_known_parameters():
    """With a vote's chance uniform across sets, σ² is 1/4 and the floor is the uniform's 1/12."""
    rng = np.random.default_rng(0)
    got = variance_of(rng.random((16, 32, 3000)) < rng.random((16, 1, 3000)))
    assert (got.single, got.floor) == pytest.approx((1 / 4, 1 / 12), rel=0.03)
    expected = [1 / 12 + 1 / 6 / trees for trees in range(1, 21)]
    assert got.measured == pytest.approx(expected, rel=0.03)
    assert [got.predicted(trees) for trees in range(1, 21)] == pytest.approx(expected, rel=0.03)


def test_real_forests_follow_the_formula_and_fewer_features_lower_its_floor(grower):
    forest, bagging = variances(grower, shipped("twins"), [1, 6])
    assert forest.floor < 0.7 * bagging.floor
    for each in (forest, bagging):
        assert each.measured == pytest.approx([each.predicted(t + 1) for t in range(20)], rel=0.2)


@pytest.mark.parametrize(
    ("change", "met"),
    [
        ({}, [True, True, True]),
        ({"trees": 59}, [False, True, False]),
        ({"trees": 30}, [False, True, False]),
        ({"trees": 29}, [False, False, False]),
        ({"oob_error": 0.321, "correlation": 0.34, "held_out_error": 0.25}, [False] * 3),
        ({"oob_error": 0.3204, "correlation": 0.3396}, [True, False, True]),  # 32.0% and 0.340
        ({"oob_error": None, "correlation": None}, [False, False, True]),
    ],
)
def test_challenges_at_their_edges(change, met):
    bagging = replace(SOME, held_out_error=0.25)
    found = challenges(shipped("twins"), replace(SOME, **change), bagging)
    assert [each.met for each in found] == met


def test_the_sweep_picks_by_oob_error_and_knows_its_noise():
    errors = {1: 0.4, 2: 0.2, 3: 0.2, 4: 0.29, 5: 0.3}
    sweep = Sweep([replace(SOME, max_features=k, oob_error=e) for k, e in errors.items()], {})
    assert sweep.pick.max_features == 2
    assert sweep.noise == pytest.approx(2 * (2 * 0.2 * 0.8 / 150) ** 0.5, abs=0.001)
    assert sweep.within_noise == [2, 3, 4]


def test_draws_are_counted():
    rivals = [(0.1, 0.2), (0.1, 0.2), (0.2, None), (0.3, 0.5), (0.1, 0.1)]
    draws = Draws([(replace(SOME, held_out_error=e, correlation=c), SOME) for e, c in rivals])
    assert (draws.wins, draws.ties, draws.losses, draws.less_correlated) == (3, 1, 1, 3)


def test_only_large_data_has_settings_skipped():
    assert features_to_try(shipped("sparse"), 5) == list(range(1, 31))
    assert features_to_try(bundled("digits", 0), 10) == [1, 2, 4, 8, 10, 16, 32, 64]


def test_other_draws_follow_the_shipped_recipe():
    for data in (shipped("twins"), draw_twins(1)):
        X, y = data.held_out_X, data.held_out_y
        assert np.corrcoef(X[:, 0], X[:, 1])[0, 1] == pytest.approx(1 / 1.09, abs=0.03)
        assert [abs(np.corrcoef(x, y)[0, 1]) > 0.17 for x in X.T] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(("name", "splits"), [("breast-cancer", 4), ("wine", 8), ("digits", 3)])
def test_the_reference_is_as_accurate_as_scikit_learn(grower, name, splits):
    ours, theirs = [], []
    for seed in range(splits):
        data = bundled(name, seed)
        ours += grower.runs("", [Plan(data, int(data.width**0.5), 30)])
        rival = RandomForestClassifier(30, random_state=seed).fit(data.X, data.y)
        theirs.append(1 - rival.score(data.held_out_X, data.held_out_y))
    assert fmean(run.final.held_out_error for run in ours) == pytest.approx(fmean(theirs), abs=0.02)
