"""The known bugs of stages 11 and 12, each named on its line, and right code in other styles."""

import pytest

from forest_kata.checking.check import check
from forest_kata.runner.calls import Limits
from forest_kata.runner.client import start_workers
from forest_kata.runner.finding import assemble
from forest_kata.runner.source import Source
from handins import RIGHT
from variants import edited, judged, sandbox, write_kata

GAIN = "impurity - len(left) / len(y) * gini(left) - len(right) / len(y) * gini(right)"
DRAW = "rng.integers(len(y), size=len(y))"
SHARE = "votes.count(label) / len(votes)"
# The exercise, the bug's id, whether it gets a line, then pairs of old and new text.
# fmt: off
BUGS = [
    ("split", "gini_is_purity", True, "1 - (shares", "(shares"),
    ("split", "gini_not_squared", True, "shares * shares", "shares * 2"),
    ("split", "gini_of_counts", True, "counts / len(y)", "counts"),
    ("split", "gini_of_two_classes", False, "1 - (shares * shares).sum()", "2 * shares[0] * (1 - shares[0])"),
    ("split", "gini_of_nothing", True, "    if len(y) == 0:\n        return 0.0\n", ""),
    ("split", "cut_unweighted", True, GAIN, "impurity - (gini(left) + gini(right)) / 2"),
    ("split", "cut_at_a_value", True, "(low + high) / 2", "(low + high) // 2"),
    ("split", "cut_unsorted", True, "np.unique(x).tolist()", "x.tolist()"),
    ("split", "cut_between_equals", True, "np.unique(x).tolist()", "sorted(x)"),
    ("split", "cut_skipped", True, "np.unique(x).tolist()", "np.unique(x)[1:]"),
    ("split", "cut_tie_to_highest", True, "gain > best_gain + NO_GAIN", "gain >= best_gain and gain > NO_GAIN"),
    ("split", "noise_taken_for_gain", True, " + NO_GAIN:", ":"),
    ("split", "cut_tie_by_rounding", True, "best_gain + NO_GAIN", "best_gain and gain > NO_GAIN"),
    ("split", "midpoint_rounds_up", True, "        if threshold == high:\n            threshold = low\n", ""),
    ("split", "cut_pair_swapped", True, "return best_threshold, best_gain", "return best_gain, best_threshold"),
    ("split", "cut_without_gain", True, "= None, 0.0", "= None, -1"),
    ("split", "uses_library_trees", False, "    impurity = gini(y)", "    from kata import given\n    return given.best_split(x, y)"),
    ("forest", "fit_returns_nothing", True, "return self\n", "return self.trees_\n"),
    ("forest", "forest_no_bootstrap", True, "X[rows], y[rows]", "X, y"),
    ("forest", "forest_no_bootstrap", True, DRAW, "rng.permutation(len(y))"),
    ("forest", "forest_labels_apart", True, "y[rows]", "y"),
    ("forest", "forest_one_sample", True, "rows = rng.", "rows = np.random.default_rng(self.seed)."),
    ("forest", "forest_sample_unfair", True, DRAW, f"np.unique({DRAW})"),
    ("forest", "forest_sample_unfair", False, "size=len(y))", "size=min(len(y), 30))"),
    ("forest", "forest_max_features", True, ", self.max_features, rng)", ")"),
    ("forest", "forest_keeps_old_trees", True, "        self.trees_ = []\n", "", "self.seed = seed", "self.seed, self.trees_ = seed, []"),
    ("forest", "ignores_rng", True, "rng(self.seed)\n", "rng()\n"),
    ("forest", "fixed_seed", False, "rng(self.seed)\n", "rng(42)\n"),
    ("forest", "forest_attribute", False, "self.trees_ =", "self.trees =", "self.trees_.", "self.trees.", "self.trees_, X", "self.trees, X", "in self.trees_", "in self.trees"),
    ("forest", "missing_self", True, "range(self.n_trees)", "range(n_trees)"),
    ("forest", "shares_are_counts", True, SHARE, "votes.count(label)"),
    ("forest", "shares_columns", True, "label in self.classes_]", "label in sorted(set(votes))]", "np.array(shares)", "shares"),
]
# fmt: on
OWN_SPLIT = (
    "Tree, best_split, gini, majority",
    "Tree, majority\nfrom kata.split import best_split, gini",
)


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_is_named_on_its_line(tmp_path, bug):
    stage, name, has_line, *edits = bug
    [found] = judged(write_kata(tmp_path, **{stage: edited(stage, *edits)}), only=stage).bugs
    assert (found.known and found.known.id, bool(found.place)) == (name, has_line)


def test_split_is_open_from_the_start_and_offered_after_stage_three(kata, workspace):
    assert "split" not in kata("check").stdout
    write_kata(workspace, ["predict_tree", "grow"])
    assert "open kata/split.py" in kata("check").stdout
    kata("reset")
    write_kata(workspace, [], split=edited("split", " + NO_GAIN:", ":"))
    assert "Stage 11" in kata("check").stdout
    write_kata(workspace, ["split"])
    assert "11 split: passed" in kata("check").stdout


def test_grow_may_use_their_split_and_its_bug_is_found_there(tmp_path):
    grow = edited("grow", *OWN_SPLIT)
    write_kata(tmp_path, grow=grow, split=edited("split"))
    assert judged(tmp_path, only="generated")["generated"].status == "passed"
    write_kata(tmp_path, grow=grow, split=edited("split", "y[x > threshold]", "y[x < threshold]"))
    [bug] = judged(tmp_path, only="grow").bugs_due
    assert (bug.function, bug.place.file.endswith("split.py")) == ("grow", True)


def test_a_forest_may_be_one_of_scikit_learns_estimators(tmp_path):
    bases = "from sklearn import base\nclass Forest(base.ClassifierMixin, base.BaseEstimator):"
    write_kata(tmp_path, forest=edited("forest", "class Forest:", bases))
    assert judged(tmp_path, only="forest")["forest"].status == "passed"


def test_a_method_that_is_still_a_stub_is_not_a_bug(tmp_path):
    forest = edited(
        "forest", "return np.array(forest_predict(self.trees_, X))", "raise NotImplementedError"
    )
    [bug] = judged(write_kata(tmp_path, forest=forest), only="forest").bugs
    assert (bug.unwritten, bug.rules) == (True, ("forest_votes",))
    assert bug.failure.message == "predict is not written yet."


def test_helpers_of_ones_own_are_not_the_exercise_unless_asked():
    own = "def gini(y): return 0\ndef best_split(X, y): pass\nclass Forest:\n  def fit(s): pass\n"
    solution = assemble([Source("hw.py", own + RIGHT)])
    assert not {"gini", "best_split", "Forest"} & solution.homes.keys()
    with start_workers(1, sandbox(), Limits()) as workers:
        *_, report = check(assemble([Source("hw.py", own)]), workers, only="split")
    assert report["split"].status == "failed"
