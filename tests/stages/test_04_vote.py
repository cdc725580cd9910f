"""Stage 4: forest_predict takes the majority vote of the trees."""

from itertools import permutations

import numpy as np
import pytest

from forest_kata.testing import VoteCase, leaf, rule, split

ROW = [[1.0, 2.0]]
# The further right a row lies, the more of these trees say 1.
STUMPS = [split(0, threshold, leaf(0), leaf(1)) for threshold in (1.5, 2.5, 3.5)]


def voters(*labels):
    return [leaf(label) for label in labels]


@rule("majority_vote")
def test_the_majority_wins(yours):
    """Two votes beat one, wherever the odd tree stands."""
    for labels in [(0, 1, 1), (1, 0, 1), (1, 1, 0)]:
        assert yours.forest_predict(voters(*labels), ROW) == [1]
    assert yours.forest_predict(voters(1, 0, 0), ROW) == [0]


@rule("majority_vote")
def test_one_answer_for_each_row(yours):
    """Every row has its own election, and the answers keep the order of the rows."""
    rows = [[4, 0], [3, 0], [1, 0], [4, 0], [2, 0]]
    assert yours.forest_predict(STUMPS, rows) == [1, 1, 0, 1, 0]


@rule("majority_vote")
def test_a_forest_of_one(yours):
    """A single tree has its way, and a value on its threshold goes left."""
    assert yours.forest_predict(STUMPS[:1], [[1.5], [1.5000000001], [0]]) == [0, 1, 0]


@rule("majority_vote")
def test_the_most_votes_are_enough(yours):
    """With several classes the winner needs the most votes, not more than half."""
    assert yours.forest_predict(voters(0, 1, 3, 3, 2), ROW) == [3]
    assert yours.forest_predict(voters(4, 1, 1, 3, 0, 5), ROW) == [1]


@rule("majority_vote")
def test_every_tree_counts(yours):
    """Even in a large forest, the last tree can decide."""
    assert yours.forest_predict(voters(*[0] * 255, *[1] * 256), ROW) == [1]
    assert yours.forest_predict(voters(*[1] * 128, *[0] * 127), ROW) == [1]


@rule("vote_ties")
@pytest.mark.parametrize("tied", [(0, 1), (1, 8), (9, 10), (2, 5, 16)])
def test_a_tie(yours, tied):
    """A tie goes to the smaller label, in whatever order the trees vote."""
    for labels in permutations(tied):
        assert yours.forest_predict(voters(*labels), ROW) == [min(tied)]


@rule("vote_ties")
def test_a_tie_is_between_the_leaders(yours):
    """A smaller label with fewer votes does not win a tie."""
    assert yours.forest_predict(voters(2, 2, 0, 1, 1), ROW) == [1]


@rule("vote_labels")
@pytest.mark.parametrize(
    ("a", "b"),
    [(3, 7), (-2, -1), (-1, 0), (0.25, 0.5), ("elm", "maple"), ("10", "9"), ("Oak", "elm")],
)
def test_any_labels(yours, a, b):
    """Labels come back as they are, and the smaller one wins a tie, whatever their type."""
    trees = [split(0, 1.5, leaf(a), leaf(b)), split(0, 2.5, leaf(a), leaf(b))]
    assert yours.forest_predict(trees, [[1], [3], [2]]) == [a, b, a]


@rule("vote_labels")
def test_rows_of_whole_numbers(yours):
    """X may hold integers, while the thresholds and the labels are not."""
    case = VoteCase([split(0, -1.5, leaf(0.25), leaf(0.5))], np.array([[-2], [-1]]))
    assert yours.answer(case) == [0.25, 0.5]


@rule("vote_purity")
def test_nothing_is_changed_or_remembered(yours):
    """Each call holds new elections, with the trees and rows that it is given now."""
    asked = [(STUMPS, 4.0), (STUMPS, 4.0), (STUMPS, 1.0), (voters(1, 1, 0), 1.0)]
    cases = [VoteCase(list(trees), np.array([[x]])) for trees, x in asked]
    assert yours.answers(cases, in_place=True) == [[1], [1], [0], [1]]
    assert yours.changed_arguments == []
    assert not yours.reused_a_result
