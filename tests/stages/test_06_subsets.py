"""Stage 6: each split considers a fresh random subset of the features.

You may use `rng` in any order, so no test expects a particular tree. The datasets are built so
that the chosen feature shows what the subset held, and the tests count what happens in many trees.
`odd_count` gives None unless a count is too far from its chance to be luck.
"""

from itertools import combinations
from math import comb

import numpy as np
import pytest

from forest_kata.testing import (
    GrowCase,
    copies,
    difference_on_repeating,
    graded,
    nodes,
    odd_count,
    one_useful,
    place,
    rule,
)


def chance_of_winning(beaten, width, size):
    """The feature is in the subset, and all its companions are among those that it beats."""
    return comb(beaten, size - 1) / comb(width, size)


def root(tree):
    return ["the root was a leaf" if "value" in tree else f"the root used f{tree['feature']}"]


def splits(tree):
    return {place(way): node["feature"] for way, node in nodes(tree) if "feature" in node}


@rule("subset_draw")
@pytest.mark.parametrize(
    ("grades", "size", "trees"),
    [
        ([4, 3, 2, 1], 1, 100),
        ([2, 5, 1, 4, 3], 3, 100),
        ([1, 2, 3, 4], 3, 100),
        ([3, 1, 9, 4, 7, 2, 8, 5, 6], 2, 100),
        # Home-made draws tend to favour the first pair, or neighbours, and only slightly.
        ([1, 2, 3, 4], 2, 400),
        ([4, 2, 3, 1], 2, 600),
        ([1, 3, 2, 4], 2, 600),
    ],
)
def test_the_best_of_a_fair_draw(yours, grades, size, trees):
    """The root takes the best of max_features different features, drawn fairly from them all."""
    case = GrowCase(*graded(grades), max_depth=1, max_features=size, seed=yours.seed)
    chances = {
        f"the root used f{j}": chance_of_winning(grade - 1, len(grades), size)
        for j, grade in enumerate(grades)
    }
    assert odd_count(yours, case, root, chances, trees) is None


@rule("subset_draw")
@pytest.mark.parametrize("grades", [[2], [1, 3, 2]])
def test_a_subset_of_everything(yours, grades):
    """When max_features is the number of features, none is ever left out."""
    cases = [GrowCase(*graded(grades), 1, len(grades), seed) for seed in range(25)]
    assert [tree["feature"] for tree in yours.answers(cases)] == [np.argmax(grades)] * 25


@rule("subset_draw")
def test_a_numpy_integer(yours):
    """A max_features that comes out of an array works like any other."""
    case = GrowCase(*graded([1, 2, 3]), max_depth=1, max_features=np.int64(2), seed=yours.seed)
    chances = {"the root used f0": 0, "the root used f1": 1 / 3, "the root used f2": 2 / 3}
    assert odd_count(yours, case, root, chances, trees=40) is None


@rule("subset_ties")
@pytest.mark.parametrize(("width", "size"), [(4, 2), (3, 3), (10, 4)])
def test_a_tie_within_the_subset(yours, width, size):
    """Of equally good features in the subset the lowest wins, whichever was drawn first."""
    case = GrowCase(*graded([2] * width), max_depth=1, max_features=size, seed=yours.seed)
    chances = {
        f"the root used f{j}": chance_of_winning(width - 1 - j, width, size) for j in range(width)
    }
    assert odd_count(yours, case, root, chances, trees=60) is None


@rule("no_fallback")
@pytest.mark.parametrize(("data", "size"), [(graded([0, 0, 2, 0]), 1), (one_useful(5, 1), 2)])
def test_an_unlucky_draw_makes_a_leaf(yours, data, size):
    """If the subset misses the only useful feature, the node is a leaf."""
    case = GrowCase(*data, max_depth=1, max_features=size, seed=yours.seed)
    chances = {"the root was a leaf": 1 - size / case.X.shape[1]}
    assert odd_count(yours, case, root, chances, trees=60) is None


@rule("subset_rng")
def test_the_seed_decides_the_tree(yours):
    """Two generators with the same seed give the same tree."""
    cases = [GrowCase(*copies(6), 9, size, yours.seed) for size in (1, 2, 3)]
    assert difference_on_repeating(yours, cases) is None


@rule("subset_fresh")
@pytest.mark.parametrize("size", [1, 2])
def test_every_split_draws_for_itself(yours, size):
    """Every split draws fairly, and knows nothing of any other split's draw."""
    width = 4

    def events(tree):
        used = splits(tree)
        yield from (f"{node} used f{j}" for node, j in used.items())
        yield from (f"{a} and {b} agreed" for a, b in combinations(used, 2) if used[a] == used[b])

    case = GrowCase(*copies(width), max_depth=9, max_features=size, seed=yours.seed)
    places = list(splits(yours.answer(case)))
    lowest = [chance_of_winning(width - 1 - j, width, size) for j in range(width)]
    chances = {f"{node} used f{j}": lowest[j] for node in places for j in range(width)}
    agreeing = sum(chance**2 for chance in lowest)
    chances |= {f"{a} and {b} agreed": agreeing for a, b in combinations(places, 2)}
    assert odd_count(yours, case, events, chances) is None


@rule("subset_draw")
def test_subsets_on_random_data(yours):
    """With a subset, all the other rules still hold."""
    rng = np.random.default_rng(yours.seed)
    cases = []
    for seed, width in enumerate(rng.integers(2, 9, size=30).tolist()):
        X, y = rng.integers(-3, 4, size=(12, width)) / 2, rng.choice(["a", "b", "c"], 12)
        size = rng.integers(1, width + 1)
        size = int(size) if seed < 20 else size
        cases.append(GrowCase(X, y, 2 + seed % 4, size, seed, depth=seed % 2))
    assert yours.broken_rule(cases) is None
