"""Optional stage 12: your Forest class.

In a `FitCase` every row has a label of its own, so a tree's leaves show which rows its sample held.
`yours.broken_rule` counts those, and fails a count only if it is too odd to be luck.
"""

from importlib.util import find_spec

import numpy as np
import pytest

from forest_kata.testing import (
    CrossValidationCase,
    FitCase,
    ForestPredictCase,
    SharesCase,
    TextTable,
    rule,
    seed_ignored,
    shipped,
)

HAS_SCIKIT_LEARN = find_spec("sklearn") is not None
TREES = ("oak", "ash", "elm", "fir")
LABELS = [TREES, (0, 1), (8, -2, 0, 10, 9), (2.5, 0.25, 0.5, 7.0)]


@rule("forest_fit")
def test_fit(yours):
    """fit sets classes_, grows n_trees trees into trees_, and returns self."""
    assert yours.broken_rule([FitCase(labels, n) for labels in LABELS for n in (3, 1)]) is None


@rule("forest_fit")
def test_a_second_fit(yours):
    """A second fit starts afresh, just as if it were the first."""
    assert yours.broken_rule([FitCase(TREES, 5, twice=True)]) is None


@rule("forest_fit")
def test_max_depth(yours):
    """Every tree is grown to max_depth."""
    cases = [FitCase(tuple(range(30)), 5, max_depth, seed=yours.seed) for max_depth in (2, 3, 0)]
    assert yours.broken_rule(cases) is None


@rule("forest_samples")
def test_each_tree_has_its_own_sample(yours):
    """Each tree is grown on len(y) rows of its own, drawn with replacement."""
    assert yours.broken_rule([FitCase(TREES, 30, seed=yours.seed)]) is None
    cases = [FitCase(TREES[:3], 600, max_depth, seed=yours.seed) for max_depth in (20, 0)]
    cases.append(FitCase(tuple(range(80)), 4, max_depth=80, seed=yours.seed))
    assert yours.broken_rule(cases) is None


@rule("forest_fit")
def test_max_features(yours):
    """Every split draws max_features features of its own."""
    cases = [FitCase(TREES, 200, max_features=size, seed=yours.seed) for size in (1, 2)]
    assert yours.broken_rule(cases) is None


@rule("forest_samples")
@pytest.mark.parametrize("twice", [False, True])
def test_the_seed(yours, twice):
    """The seed decides the forest, even if it is 0."""
    assert (
        seed_ignored(yours, lambda seed: FitCase(TREES, 9, 20, 1, seed - yours.seed, twice)) is None
    )


@rule("forest_votes")
def test_predict(yours):
    """predict is the vote of the trees, and a tie goes to the smaller label."""
    cases = [
        ForestPredictCase(labels, n, seed=yours.seed + n) for labels in LABELS for n in (5, 2, 4)
    ]
    assert yours.broken_rule(cases) is None


@rule("forest_shares")
def test_predict_proba(yours):
    """predict_proba gives each class's share of the votes, in the order of classes_."""
    cases = [SharesCase(labels, n, seed=yours.seed + n) for labels in LABELS for n in (7, 1)]
    assert yours.broken_rule(cases) is None
    if not HAS_SCIKIT_LEARN:
        note = "To see it beside RandomForestClassifier, install scikit-learn. The lesson says how."
        yours.findings.append(TextTable((), (), "Your Forest works", note))


@rule("forest_votes")
@pytest.mark.showcase
@pytest.mark.skipif(not HAS_SCIKIT_LEARN, reason="scikit-learn is not installed")
@pytest.mark.timeout(300)
def test_in_scikit_learn(yours):
    """Your class runs in scikit-learn's cross_val_score, and beats guessing."""
    scores = yours.answer(CrossValidationCase(shipped("twins"), "max_depth=6, max_features=2"))
    assert np.mean(scores[0]) > 0.55
    rows = tuple(
        (name, " ".join(f"{fold:.0%}" for fold in folds), f"{np.mean(folds):.1%}")
        for name, folds in zip(("Your Forest", "RandomForestClassifier"), scores, strict=True)
    )
    note = "Each fold is 30 rows, so a few points between the two is luck."
    title = "Your class in scikit-learn's cross_val_score: accuracy with 30 trees"
    yours.findings.append(TextTable(("", "the five folds", "mean"), rows, title, note))
