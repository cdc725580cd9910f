"""Bonus stage 10: permutation importance, and two ways in which it misleads."""

from dataclasses import replace

import numpy as np
import pytest

from forest_kata.testing import (
    ImportanceCase,
    TextTable,
    importance_cases,
    rule,
    seed_ignored,
    shipped,
    your_forest,
)


def measure(yours, name):
    return yours.answer(importance_cases(yours.seed)[name])


@rule("error_rise")
@pytest.mark.parametrize("name", ["one tree", "a vote", "words"])
def test_only_a_used_feature_matters(yours, name):
    """The feature that decides the vote is important, and the others score exactly 0."""
    assert [importance > 1e-9 for importance in measure(yours, name)] == [False, True, False, False]
    assert yours.broken_rule_so_far() is None


@rule("error_rise")
def test_a_misleading_feature(yours):
    """If shuffling a column helps the forest, its importance is negative."""
    assert measure(yours, "misled")[2] < 0
    assert yours.broken_rule_so_far() is None


@rule("shuffle")
def test_a_shuffle_keeps_the_values(yours):
    """When all rows have one label, no order of the same values changes the error."""
    assert measure(yours, "one label") == pytest.approx([0, 0, 0, 0], abs=1e-9)


@rule("shuffle")
def test_every_repeat_is_a_new_shuffle(yours):
    """Two rows change places in about half of many shuffles."""
    assert measure(yours, "two rows")[1] == pytest.approx(0.5, abs=0.24)


@rule("shuffle")
def test_the_shuffles_follow_the_seed(yours):
    """The result is decided by rng."""
    case = replace(importance_cases(0)["one tree"], repeats=2, audited=False)
    assert seed_ignored(yours, lambda seed: replace(case, seed=seed)) is None


@rule("error_rise")
@pytest.mark.timeout(300)
def test_masks_and_effects(yours):
    """A column that is caused by the label outranks the features that cause the label."""
    twins, rng = shipped("twins"), np.random.default_rng(yours.seed)

    def importances(names, table):
        X, held_out_X = table(twins.X, twins.y), table(twins.held_out_X, twins.held_out_y)
        data = replace(twins, features=names, X=X, held_out_X=held_out_X, max_depth=3)
        trees = your_forest(yours, data, max_features=2, trees=15).trees
        case = ImportanceCase(trees, held_out_X, data.held_out_y, 3, yours.seed, audited=False)
        return dict(zip(names, yours.answer(case), strict=True))

    names = ("f0", "f1", "f2", "f3", "effect")
    both = importances(names[:4], lambda X, y: X[:, :4])
    alone = importances(("f0", "f2", "f3"), lambda X, y: X[:, [0, 2, 3]])
    leaky = importances(names, lambda X, y: np.c_[X[:, :4], y + 0.1 * rng.normal(size=len(y))])
    assert max(leaky, key=leaky.get) == "effect"

    rows = tuple(
        (name, *(f"{found[name]:+.3f}" if name in found else "" for found in (both, alone, leaky)))
        for name in names
    )
    note = (
        "f0 looks weaker beside its near-copy f1, which can stand in for it. The effect was made "
        "from the label, so it ranks first and yet causes nothing."
    )
    headers = ("", "with f0 and f1", "without f1", "with an effect of the label")
    yours.findings.append(
        TextTable(headers, rows, "Your importances: the rise in held-out error", note)
    )
