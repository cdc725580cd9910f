"""One bug is charged once, and code that does next to nothing earns next to nothing."""

import random
import re
from dataclasses import replace
from itertools import combinations

import pytest

from forest_kata.course.stages import STAGES
from forest_kata.errors import KataError
from forest_kata.grading.examine import examine, reference_submission
from forest_kata.grading.grade import grade_of
from forest_kata.grading.intake.submissions import Submission
from forest_kata.grading.likeness import copies_of_reference, peer_flags, shapes_of
from forest_kata.grading.review import reasons_to_look
from forest_kata.grading.settings import find_settings, settings_from
from forest_kata.grading.setup import Setup
from forest_kata.runner.finding import assemble
from forest_kata.runner.source import Source
from forest_kata.ui.feedback import feedback_text
from handins import RIGHT, STUBS, TIE_BUG, changed
from variants import sandbox

GROW_START = "    X, y = np.asarray(X), np.asarray(y)\n"
NO_SUBSETS = (re.search(r"    if max_features is not None:\n( {8}.*\n)+", RIGHT)[0], "")
NO_GUARD = (re.search(r" {8}if rng is None.*\n.*\n", RIGHT)[0], "")
ALWAYS_DRAWS = "    features = sorted(rng.choice(len(features), max_features, replace=False))\n"
OWN_SEARCH = """\
    feature, most = None, 0
    for j in features:
        cut, gain = best_split(X[:, j], y)
        if gain > most:
            feature, threshold, most = j, cut, gain
    if feature is None:
        return {"value": majority(y)}
"""
BUGS = [
    TIE_BUG,
    ("depth >= max_depth", "depth > max_depth"),
    ('<= tree["threshold"]', '< tree["threshold"]'),
    ("y[~left]", "y[left]"),
    ("threshold, _ =", "_, threshold ="),
    (", replace=False", ""),
    ("for tree in trees", "for tree in trees[1:]"),
    ("return np.array([majority(", "return np.array([max("),
]
HANGS = """
def predict_tree(*arguments, **keywords):
    while True: pass
grow = forest_predict = predict_tree
"""
LAZY = """
from kata.given import majority
def predict_tree(tree, x): return 1
def forest_predict(trees, X): return [1] * len(X)
def grow(X, y, *arguments, **keywords):
    X[0, 0] += 1
    return {"value": majority(y)}
"""


def graded(code, **limits):
    settings = settings_from({})
    settings = replace(settings, limits=replace(settings.limits, **limits))
    submission = Submission((), (Source.from_bytes("mine.py", code.encode()),))
    report = examine(submission, Setup(settings, 0, sandbox()))
    grade = grade_of(report, settings.rubric)
    assert grade.score == 100 - sum(bug["cost"] for bug in grade.bugs)
    sums = feedback_text(report, settings.rubric).partition("-----")[0]
    assert grade.score == sum(map(float, re.findall(r"(?m)^ *(-?[\d.]+) ", sums)))
    return grade


def costs(code):
    return [(bug["mistake"], bug["cost"]) for bug in graded(code).bugs]


@pytest.mark.parametrize(
    ("edit", "bug"),
    [
        (TIE_BUG, ("tie_to_highest", 7)),
        (("if threshold is None", "if not feature or threshold is None"), ("feature_zero", 10)),
        (
            (GROW_START, "    X[:], y[:] = X[::-1].copy(), y[::-1].copy()\n"),
            ("changes_arguments", 7),
        ),
        (('"threshold": threshold', '"treshold": threshold'), ("wrong_keys", 5)),
        (("if threshold is None:", "if threshold is None"), ("syntax_error", 5)),
        (("forest_predict(", "forest_predit("), ("missing_function", 5)),
    ],
)
def test_one_bug_has_one_cost(edit, bug):
    assert costs(changed(edit)) == [bug]


@pytest.mark.parametrize(
    "edits",
    [
        [NO_GUARD, ("max_features, rng, depth + 1)", "depth + 1, rng)")],
        [(NO_SUBSETS[0], ALWAYS_DRAWS)],
    ],
)
def test_a_draw_is_never_mended_away_and_then_missed(edits):
    [(_, cost)] = costs(changed(*edits))
    assert cost == 10


def test_a_skipped_stage_earns_nothing_and_blames_no_other_function():
    grade = graded(changed(TIE_BUG, NO_SUBSETS))
    assert [(bug["function"], bug["cost"]) for bug in grade.bugs] == [("grow", 7), ("grow", 20)]
    assert grade.review == []


@pytest.mark.parametrize(
    "code", ["\n".join(STUBS.values()), LAZY, ""], ids=["stubs", "lazy", "empty"]
)
def test_doing_nothing_earns_next_to_nothing(code):
    assert graded(code).score <= 5


def test_what_is_not_explained_asks_for_review():
    grade = graded(HANGS, seconds=0.1)
    assert grade.score == 0
    assert "not all failures of grow are explained" in grade.review


def test_a_librarys_trees_earn_nothing():
    grade = graded(changed((GROW_START, "    from sklearn.tree import DecisionTreeClassifier\n")))
    assert (grade.score, grade.review[0]) == (30, "hands the work to a library's trees")


def test_slow_code_runs_out_of_its_total_time():
    grade = graded(changed((GROW_START, "    __import__('time').sleep(0.1)\n")), total_seconds=0.5)
    assert "0.5 seconds in all" in grade.problem["message"]
    assert not grade.complete


def test_no_fix_lowers_a_mark():
    bugs = random.Random(0).sample(BUGS, 3)
    subsets = [frozenset(some) for size in (1, 2, 3) for some in combinations(bugs, size)]
    marks = {some: graded(changed(*some)).score for some in subsets} | {frozenset(): 100}
    assert all(marks[some - {bug}] >= marks[some] for some in subsets for bug in some), marks


def solution(code):
    return assemble([Source("a.py", code)])


def test_likeness_sees_through_names_comments_and_layout():
    own = changed(TIE_BUG)
    disguised = own.replace("splits", "s").replace("X: Array", "X").replace(":\n", ":  # mine\n\n")
    codes = {"a": RIGHT, "b": own, "c": disguised, "d": changed(NO_SUBSETS), "e": RIGHT}
    shapes = [(name, shapes_of(solution(code))) for name, code in codes.items()]
    assert peer_flags(shapes) == [[], ["same grow as c"], ["same grow as b"], [], []]


@pytest.mark.parametrize("edits", [[], [NO_GUARD], [NO_GUARD, (GROW_START, ""), ("splits", "s")]])
def test_a_trimmed_copy_of_the_reference_is_flagged(edits):
    assert copies_of_reference(solution(changed(*edits))) == ["same as the reference: grow"]


def test_short_functions_and_ones_own_grow_are_not_flagged():
    search = RIGHT[RIGHT.index("    splits = ") : RIGHT.index("    left = X[")]
    own = changed((search, OWN_SEARCH), (NO_SUBSETS[0], ALWAYS_DRAWS), (GROW_START, ""))
    assert copies_of_reference(solution(own)) == []


@pytest.mark.parametrize(
    ("code", "reasons"),
    [
        (f"import matplotlib.pyplot as plt, math\n{RIGHT}plt.show()", []),
        (f"{RIGHT}from kata.solutions import grow as theirs", ["imports the reference solution"]),
        (changed((GROW_START, "    import pandas as pd\n")), ["grow needs pandas"]),
        (
            changed(("[majority(", "[mode(")) + "from helper import mode",
            ["forest_predict needs scipy"],
        ),
    ],
)
def test_imports_that_a_person_should_see(code, reasons):
    helper = Source("helper.py", "import pandas\nfrom scipy import stats\nmode = stats.mode")
    work = assemble([Source("a.py", code), helper])
    assert reasons_to_look(work, [], settings_from({}).rubric) == reasons


def test_the_bonus_counts_only_when_asked():
    every_rule = sum(rule.points for stage in STAGES.values() for rule in stage.rules)
    assert settings_from({}).rubric.max_score == 100
    assert settings_from({"count-bonus": True}).rubric.max_score == 130
    assert settings_from({"count-bonus": list(STAGES)[7:]}).rubric.max_score == every_rule


def test_finishing_every_stage_earns_every_point():
    settings = settings_from({"count-bonus": list(STAGES)[7:]})
    report = examine(reference_submission(settings), Setup(settings, 0, sandbox()))
    assert grade_of(report, settings.rubric).score == settings.rubric.max_score


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("megabyte = 1", "has no key megabyte"),
        ("call-seconds = '2'", "call-seconds must be a number"),
        ("points = {split = -1}", "split must be a number, 0 or more"),
        ("points = ", "line 2"),
        ("due = 2027-03-01", "due must be written like"),
        ("[tool.forest_kata]", "must be spelled"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.forest-kata]\n{line}\n")
    with pytest.raises(KataError, match=message):
        find_settings(tmp_path)
