"""Each bug of a draft gets its own line and name, and nothing is claimed that was not proven."""

import pytest

from forest_kata.checking.check import check, check_for_grading
from forest_kata.checking.notes import notes_on
from forest_kata.runner.calls import Limits
from forest_kata.runner.client import start_workers
from forest_kata.runner.finding import assemble
from forest_kata.runner.source import Source
from handins import RIGHT, TIE_BUG, changed, notebook
from variants import edited, judged, sandbox, write_kata

STRICT_PREDICT = ('<= tree["threshold"]', '< tree["threshold"]')
ONE_LEVEL_DEEP = ("depth >= max_depth", "depth > max_depth")
VOTE = "    return np.array([majority([predict_tree(tree, x) for tree in trees]) for x in X])\n"
LOOPING_VOTE = """\
    for x in X:
        votes = [predict_tree(x, tree) for tree in trees]
        return majority(votes)
"""
BINCOUNT_VOTE = (
    "    return [np.bincount([predict_tree(t, x) for t in trees]).argmax() for x in X]\n"
)
OWN_MAJORITY = """
def commonest(labels):
    values, counts = np.unique(labels, return_counts=True)
    return np.argmax(counts)
"""
OWN_DRAW = """
def draw(d, k, rng):
    return list(range(d)) if k is None else sorted(np.random.choice(d, k, replace=False).tolist())
"""
STALE_CUT = """\
    feature, most = None, 0
    for j in features:
        threshold, gain = best_split(X[:, j], y)
        if gain > most:
            feature, most = j, gain
    if feature is None:
        return {"value": majority(y)}
"""
MASK_AT = RIGHT.index("    left = X[")
ALL_COLUMNS = RIGHT[RIGHT.index("    features = list(") : RIGHT.index("    splits = ")]


def bugs_in(code, name="mine.py"):
    with start_workers(1, sandbox(), Limits()) as workers:
        *_, report = check(assemble([Source.from_bytes(name, code.encode())]), workers)
    return report.bugs_due


def found(code):
    """Each bug's name, and the text of its line."""
    return [(bug.known and bug.known.id, bug.place and bug.place.text) for bug in bugs_in(code)]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("threshold, _ = ", "_, threshold = ", "wrong_order"),
        ("X[:, feature] <= ", "X[:, feature] < ", "grow_equal_goes_right"),
        ("if threshold is None", "if not threshold", "threshold_zero"),
        ("max_features, replace=False)", "max_features)", "with_replacement"),
        ("predict_tree(tree, x) for", "predict_tree(x, tree) for", "wrong_arguments"),
        ('while "value" not in tree:', 'while "value" not in tree', "syntax_error"),
        ('        tree = tree["left"]', '        node = tree["left"]', "endless_loop"),
        ('else tree["right"]', 'else tree["left"]', "wrong_side"),
        ("range(X.shape[1])", "range(min(X.shape))", "only_leading_features"),
        ("majority(y)", "np.bincount(y).argmax()", "leaf_labels_as_positions"),
        (VOTE, BINCOUNT_VOTE, "vote_labels_as_positions"),
    ],
)
def test_one_bug_is_named_on_its_line(old, new, name):
    [(named, line)] = found(changed((old, new)))
    assert named == name
    assert new.strip() in line


def test_one_bug_does_not_hide_the_next():
    edits = [STRICT_PREDICT, ONE_LEVEL_DEEP, ("y[~left]", "y[left]"), TIE_BUG]
    lines = [line for _, line in found(changed(*edits))]
    assert len(lines) == len(edits)
    assert all(any(new in line for line in lines) for _, new in edits)


def test_the_evidence_is_about_the_bug_that_is_named():
    bugs = bugs_in(changed(ONE_LEVEL_DEEP, TIE_BUG))
    assert [(bug.known.rule, bug.failure.rule) for bug in bugs] == [
        ("depth", "depth"),
        ("feature_ties", "feature_ties"),
    ]


def test_what_a_mend_breaks_is_not_a_bug():
    """Leaving out the sort mends the order of 11 columns, and spoils that of a drawn subset."""
    draw = "rng.choice(len(features), max_features, replace=False).tolist()"
    by_name = 'named = {f"x{j}": j for j in features}; features = [named[n] for n in sorted(named)]'
    code = changed((f"sorted({draw})", draw), ("    splits = ", f"    {by_name}\n    splits = "))
    solution = assemble([Source("mine.py", code)])
    with start_workers(1, sandbox(), Limits()) as workers:
        *_, checked = check(solution, workers)
        graded = check_for_grading(solution, workers, 0, ())
    assert graded["subsets"].status == "passed"
    for report in (checked, graded):
        assert [bug.stage for bug in report.bugs if not bug.unwritten] == ["generated"]


def test_a_crash_gets_its_line_though_no_edit_mends_the_rest():
    (name, line), *_ = found(changed((VOTE, LOOPING_VOTE)))
    assert (name, "predict_tree(x, tree)" in line) == ("wrong_arguments", True)


def test_a_bug_in_a_helper_is_one_bug_and_lies_in_the_helper():
    code = changed(("majority(y)", "commonest(y)"), ("[majority(", "[commonest(")) + OWN_MAJORITY
    assert found(code) == [("leaf_holds_position", "return np.argmax(counts)")]


def test_the_last_columns_threshold_is_blamed_where_it_is_used():
    [(name, line)] = found(changed((RIGHT[RIGHT.index("    splits = ") : MASK_AT], STALE_CUT)))
    assert (name, "<= threshold" in line) == ("threshold_of_other_feature", True)


def test_a_helper_may_rename_max_features():
    code = changed((ALL_COLUMNS, "    features = draw(X.shape[1], max_features, rng)\n"))
    [(name, line)] = found(code + OWN_DRAW)
    assert (name, "np.random.choice" in line) == ("rng_not_used", True)


def test_a_loop_counter_gets_in_nobodys_way(tmp_path):
    walk = (
        "def predict_tree(tree, x):\n    while side := _step(tree, x):\n        tree = tree[side]\n"
    )
    step = """def _step(tree, x):
    if "value" not in tree:
        return "left" if x[tree["feature"]] < tree["threshold"] else "right"
"""
    write_kata(tmp_path, predict_tree=f"{walk}    return tree['value']\n{step}")
    [bug] = judged(tmp_path, only="predict").bugs
    assert bug.place.line == 7


def test_a_wrong_function_of_one_short_line_is_not_unwritten(tmp_path):
    short = edited("bagging", "rng.integers(n, size=n)", "rng.choice(n, n, replace=False)")
    [bug] = judged(write_kata(tmp_path, bagging=short), only="bagging").bugs
    assert (bug.function, bug.unwritten, bug.rules) == ("bootstrap", False, ("bootstrap",))


def test_mending_never_writes_missing_work():
    [bug] = bugs_in(changed((ALL_COLUMNS, "    features = range(X.shape[1])\n")))
    assert (bug.unwritten, bug.place, bug.mended) == (True, None, "")


def test_a_place_in_a_notebook_is_a_cell_and_a_line():
    code = changed(STRICT_PREDICT)
    [bug] = bugs_in(notebook("!ls", "%%time\n" + code), "mine.ipynb")
    line = 2 + code[: code.index(STRICT_PREDICT[1])].count("\n")
    assert (bug.place.cell, bug.place.line) == (2, line)


def test_a_function_with_a_syntax_error_is_not_called_unneeded():
    code = changed(('while "value" not in tree:', 'while "value" not in tree'))
    assert notes_on(assemble([Source("mine.py", code)])) == []


def test_a_crash_inside_a_given_helper_points_at_the_learners_line(tmp_path):
    write_kata(tmp_path, grow="from kata.given import majority\ndef grow(*a, **k): majority([])")
    report = judged(tmp_path)
    assert report.where(report.problem).file.endswith("grow.py")


def test_a_learner_sees_one_bug_and_the_edit_only_as_the_last_hint(kata, workspace):
    write_kata(workspace)
    grow = workspace / "kata" / "grow.py"
    grow.write_text(grow.read_text().replace(*ONE_LEVEL_DEEP).replace(*TIE_BUG))
    screen = kata("check").stdout
    assert "1 more" in screen
    assert "reversed" not in screen
    hints = [screen, *(kata("hint").stdout for _ in range(4))]
    assert ["- if (max_depth" in hint for hint in hints] == [False] * 4 + [True]
