"""Bonus stage 8: the bootstrap, the out-of-bag error, and tuning max_features with it."""

import numpy as np
import pytest

from forest_kata.testing import (
    BootstrapCase,
    OobCase,
    TextTable,
    TuningCase,
    leaf,
    never_unlucky,
    oob_cases,
    rule,
    seed_ignored,
    shipped,
    unfair_row,
)

Y = np.repeat([0, 1], [35, 5])


def columns(useful, constant, y=Y):
    return np.column_stack([y / 1] * useful + [0.0 * y] * constant)


@rule("bootstrap")
def test_a_sample(yours):
    """A sample is n row numbers, some of them repeated."""
    assert yours.broken_rule([BootstrapCase(n, yours.seed) for n in (40, 1, 500)]) is None


@rule("bootstrap")
def test_the_sample_follows_the_seed(yours):
    """The sample is decided by rng."""
    assert seed_ignored(yours, lambda seed: BootstrapCase(10, seed)) is None


@rule("bootstrap")
def test_samples_are_fair(yours):
    """Every draw is independent, and every row is equally likely."""
    assert unfair_row(yours, n=4, count=600) is None


@rule("oob")
def test_oob_by_hand(yours):
    """Only the trees that missed a row vote on it, and a row without votes does not count."""
    trees = [leaf(1), leaf(0), leaf(1)]
    samples = [np.array([0, 1, 1, 1]), np.array([0, 2, 2, 3]), np.array([0, 0, 1, 2])]
    case = OobCase(trees, samples, np.zeros((4, 1)), np.array([1, 1, 1, 1]))
    assert yours.answer(case) == pytest.approx(1 / 3)


@rule("oob")
def test_oob_on_random_forests(yours):
    """The trees vote as a forest does, on labels of any type."""
    assert yours.broken_rule(oob_cases(yours.seed)) is None


@rule("tuning")
def test_the_lowest_error_wins(yours):
    """With one useful feature in eight, a split has to see them all."""
    y = np.repeat([0, 1], [30, 10])
    bounds = [(0.15, 0.35), (0, 0)]
    case = TuningCase(columns(1, 7, y), y, [1, 8], 60, 1, yours.seed, bounds, "tuning_candidate")
    assert yours.answer(case)[0] == 8
    assert yours.broken_rule_so_far() is None


@rule("tuning")
def test_a_tie_between_candidates(yours):
    """The errors keep the order of the candidates, and the smaller candidate wins a tie."""
    case = TuningCase(columns(3, 0), Y, [2, 1, 3], 40, 1, yours.seed, [(0, 0)] * 3)
    assert yours.answer(case) == [1, [0, 0, 0]]


@rule("tuning")
def test_every_row_gets_votes(yours):
    """60 samples leave every row out somewhere, and trees of depth 0 miss just the rare label."""
    y = np.repeat([0, 1], [37, 4])
    exactly = [(4 / 41, 4 / 41)] * 2
    case = TuningCase(columns(2, 0, y), y, [1, 2], 60, 0, yours.seed, exactly, "tuning_forest")
    assert yours.answer(case) == [1, pytest.approx([4 / 41] * 2)]


@rule("tuning")
def test_the_number_of_trees(yours):
    """A forest has n_trees trees, so a forest of one is sometimes unlucky."""
    y = np.repeat([0, 1], 20)
    assert (
        never_unlucky(yours, lambda seed: TuningCase(columns(7, 3, y), y, [1], 1, 1, seed)) is None
    )


@rule("tuning")
def test_learning_by_heart(yours):
    """Deep trees learn alternating labels by heart, and the OOB error is not fooled by that."""
    X = np.arange(60.0)[:, None]
    case = TuningCase(X, np.arange(60) % 2, [1], 10, 60, yours.seed, [(0.5, 1)], "tuning_leak")
    _, [error] = yours.answer(case)
    assert 0.5 <= error <= 1


@rule("tuning")
def test_tuning_follows_the_seed(yours):
    """The errors are decided by rng."""
    data = shipped("sparse")
    X, y = data.X[:30, :4], data.y[:30]
    assert seed_ignored(yours, lambda seed: TuningCase(X, y, [1, 2], 2, 2, seed)) is None


@rule("tuning")
@pytest.mark.timeout(300)
def test_tuning_on_the_sparse_dataset(yours):
    """Where only 2 of 30 features matter, the OOB error is a fair guide."""
    data, candidates = shipped("sparse"), [1, 5, 10]
    case = TuningCase(data.X, data.y, candidates, 40, 6, yours.seed, [(0.03, 0.7)] * 3)
    best, errors = yours.answer(case)
    assert best == min(zip(errors, candidates, strict=True))[1]
    assert all(0.03 <= error <= 0.7 for error in errors)
    rows = tuple(
        (str(k), f"{error:.1%}", "your pick" * (k == best))
        for k, error in zip(candidates, errors, strict=True)
    )
    note = "Here a subset that is too small seldom holds a useful feature, so fewer is not better."
    title = "Your tuning: 40 trees on 30 features, of which 2 matter"
    yours.findings.append(TextTable(("features per split", "OOB error", ""), rows, title, note))
