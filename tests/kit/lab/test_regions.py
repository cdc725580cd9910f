"""Decision regions and column importance, against walking the trees row by row."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from forest_kata.lab.datasets import SourceColumn, divided, shipped
from forest_kata.lab.forest import grow_forest
from forest_kata.lab.importance import Shuffles
from forest_kata.lab.regions import regions, small_plane
from forest_kata.lab.scikit import bundled
from forest_kata.trees import leaf, route, split, winner
from lab_support import reference_grower

grower = pytest.fixture(reference_grower)


@pytest.mark.parametrize("name", ["twins", "wine"])
def test_each_cell_has_the_vote_of_the_trees(grower, name):
    data = shipped(name) if name == "twins" else bundled(name, 0)
    trees, plane = grow_forest(grower.ask, data, 2, range(6), 0).trees, small_plane(data)

    def vote(*cell):
        row = [values[cell[axis]] for axis, values in plane.values]
        labels = [route(tree, row)[1] for tree in trees]
        *_, second, most = sorted(map(labels.count, range(3)))
        return winner(labels) if most - second >= 2 else None

    got = regions(data, {"six": trees})
    assert got.panels["six"] == [[vote(across, up) for across in range(24)] for up in range(8)]
    assert pickle.loads(pickle.dumps(got)) == got


def test_the_plane_shows_the_signal_and_a_twin_moves_with_its_sibling():
    plane = small_plane(shipped("twins"))
    assert [axis.feature for axis in plane.axes] == [1, 2]
    assert plane.values[0] == (0, pytest.approx(plane.axes[0].centres, abs=0.5))
    assert [len(set(values)) for _, values in plane.values[3:]] == [1, 1, 1]
    assert [axis.feature for axis in small_plane(shipped("sparse")).axes] == [0, 1]


def test_training_rows_lie_in_their_own_regions():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(2, size=550), rng.integers(12, size=550), np.ones(550)])
    data = divided("made up", X, (X[:, 0] == 1) & (X[:, 1] > 3))
    got = regions(data, {"": [split(0, 0.5, leaf(0), split(1, 3.5, leaf(0), leaf(1)))]})
    under = [got.panels[""][int(up * 8)][int(across * 24)] for across, up, _ in got.points]
    assert under == [point.label for point in got.points]
    assert (got.across, got.up, set(under)) == ("f1", "f0", {0, 1})


def test_one_feature_has_no_picture():
    X = np.arange(550.0)[:, None]
    assert regions(divided("thin", X, X[:, 0] % 2), {"": [leaf(0)]}) is None


def test_a_text_columns_features_are_shuffled_as_one():
    colour = np.arange(550) % 3
    X = np.column_stack([np.eye(3)[colour], np.arange(550)])
    sources = (*[SourceColumn(0, "colour", True)] * 3, SourceColumn(1, "size"))
    shuffles = Shuffles(replace(divided("made up", X, colour > 0), sources=sources), seed=0)
    shuffles.add([split(1, 0.5, split(2, 0.5, leaf(0), leaf(1)), leaf(1))])
    # Two rows in three are of class 1, so two random rows differ 4 times in 9.
    assert shuffles.importances() == [("colour", pytest.approx(4 / 9, abs=0.03)), ("size", 0)]
