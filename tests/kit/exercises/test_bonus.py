"""The known bugs of the bonus exercises."""

import pytest

from variants import first_bug

# The stage that must fail, the bug's id, then pairs of old and new text of the reference.
# fmt: off
BUGS = [
    ("bagging", "sample_no_repeats", "rng.integers(n, size=n)", "rng.permutation(n)"),
    ("bagging", "sample_range", "rng.integers(n, size=n)", "rng.integers(max(n - 1, 1), size=n)"),
    ("bagging", "ignores_rng", "rng.integers(n,", "np.random.randint(n,"),
    ("bagging", "oob_in_bag_trees_vote", "row not in bag", "row in bag"),
    ("bagging", "oob_all_trees_vote", "row not in bag", "True"),
    ("bagging", "oob_uncovered_rows_count", "np.mean(mistakes)", "sum(mistakes) / len(y)"),
    ("bagging", "oob_empty_jury", "if votes:", "if True:"),
    ("bagging", "oob_tie", "majority(votes)", "max(votes, key=votes.count)"),
    ("bagging", "tuning_choice", "min(zip(", "max(zip("),
    ("bagging", "tuning_order", "return best, errors", "return best, sorted(errors)"),
    ("bagging", "tuning_tie", "return best,", "return candidates[np.argmin(errors)],"),
    ("bagging", "tuning_candidate", "max_depth, max_features, rng)", "max_depth)"),
    ("bagging", "tuning_forest", "[bootstrap(len(y), rng) for _ in range(n_trees)]",
     "[bootstrap(len(y), rng) for _ in range(n_trees)]; max_depth = 5"),
    ("bagging", "tuning_leak", "grow(X[rows], y[rows],", "grow(X, y,"),
    ("boosting", "boost_fits_labels", "fit_stump(X, y - F)", "fit_stump(X, y)"),
    ("boosting", "boost_wrong_sign", "fit_stump(X, y - F)", "fit_stump(X, F - y)"),
    ("boosting", "boost_full_steps", "F += eta * ", "F += "),
    ("boosting", "boost_forgets", "F += eta", "F = start + eta"),
    ("boosting", "boost_integers", "np.full(len(y), start)", "np.full_like(y, start)", "F += eta", "F = F + eta"),
    ("boosting", "boost_start", "start = float(y.mean())", "start = 0.0"),
    ("boosting", "sum_without_start", "[start + eta", "[eta"),
    ("boosting", "sum_averaged", "in stumps) for", "in stumps) / len(stumps) for"),
    ("importance", "importance_no_baseline", " - baseline)", ")"),
    ("importance", "importance_sign", "float(np.mean(rises))", "-float(np.mean(rises))"),
    ("importance", "importance_rescaled", "float(np.mean(rises))", "abs(np.mean(rises))"),
    ("importance", "importance_not_a_mean", "np.mean(rises)", "sum(rises)"),
    ("importance", "importance_column_blanked", "rng.permutation(X[:, j])", "0"),
    ("importance", "importance_one_shuffle", "range(repeats)", "range(1)"),
    ("importance", "importance_left_shuffled", "shuffled = X.copy()", "shuffled = shuffled if j else X.copy()"),
    ("importance", "changes_arguments", "X.copy()", "X"),
]
# fmt: on


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_fails_where_it_is_taught_and_is_named(tmp_path, bug):
    stage, name, *edits = bug
    assert first_bug(tmp_path, stage, edits) == (stage, name)
