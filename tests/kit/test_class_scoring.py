"""One bug is charged once, and code that does next to nothing earns next to nothing."""

from dataclasses import replace

import pytest

from forest_kata.classroom.grading import grade
from forest_kata.classroom.likeness import likeness_flags, shapes_of
from forest_kata.classroom.platforms import Person
from forest_kata.classroom.scoring import total
from forest_kata.classroom.settings import find_settings, settings_from
from forest_kata.classroom.submissions import Submission, Work
from forest_kata.classroom.terms import Terms
from forest_kata.course.stages import CORE, STAGES
from forest_kata.errors import KataError
from forest_kata.judge.session import with_judge
from forest_kata.learner.confinement.rooms import Confinement
from forest_kata.learner.confinement.selftest import Guards
from handins import RIGHT, STUBS, TIE_BUG, changed

GROW_START = "    X, y = np.asarray(X), np.asarray(y)\n"
NO_SUBSETS = ("if max_features is not None:", "if False:")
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


def work(code):
    return Work((("mine.py", code.encode()),))


def marks(code, **limits):
    settings = settings_from({})
    settings = replace(settings, limits=replace(settings.limits, **limits))
    terms = Terms(settings, 0, Confinement(), Guards())
    return with_judge(lambda judge: grade(judge, work(code), terms)).marks


def lost(code):
    return {mark.rule for mark in marks(code) if not mark.points}


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        (TIE_BUG, "feature_ties"),
        (("depth >= max_depth", "depth > max_depth"), "depth"),
        (('<= tree["threshold"]', '< tree["threshold"]'), "boundary"),
        ((GROW_START, "    X[:], y[:] = X[::-1].copy(), y[::-1].copy()\n"), "grow_purity"),
    ],
)
def test_one_bug_costs_one_rule(edit, rule):
    assert lost(changed(edit)) == {rule}


def test_a_broken_predict_tree_costs_only_its_own_rules():
    assert lost(changed(('return tree["value"]', "return None"))) == {r.id for r in CORE[0].rules}


def test_an_early_bug_does_not_excuse_a_stage_that_was_never_written():
    unwritten = {rule.id for rule in STAGES["subsets"].rules}
    assert lost(changed(TIE_BUG, NO_SUBSETS)) == {"feature_ties", "decorrelation", *unwritten}


@pytest.mark.parametrize("code", ["\n".join(STUBS.values()), LAZY, ""])
def test_doing_nothing_earns_nothing(code):
    assert total(marks(code)) == 0


def test_a_function_that_always_hangs_is_given_up_on(tmp_path):
    log = tmp_path / "calls"
    code = HANGS.replace("    while", f"    open({str(log)!r}, 'a').write('.')\n    while")
    assert total(marks(code, seconds=0.1)) == 0
    assert len(log.read_text()) == 3 * 4


def test_slow_code_runs_out_of_its_total_time():
    slow = changed((GROW_START, "    __import__('time').sleep(0.1)\n"))
    found = {mark.rule: mark for mark in marks(slow, total_seconds=0.5)}
    assert found["reach_leaf"].points
    assert "0.5 seconds in all" in found["subset_draw"].problem.message
    assert not found["subset_draw"].points


def test_likeness_sees_through_names_comments_and_layout():
    own = changed(TIE_BUG)
    disguised = own.replace("splits", "s").replace("X: Array", "X").replace(":\n", ":  # mine\n\n")
    codes = {"a": RIGHT, "b": own, "c": disguised, "d": changed(NO_SUBSETS)}
    everyone = [Submission((Person(name, name),), work(code)) for name, code in codes.items()]
    flags = likeness_flags(everyone, [shapes_of(one.work.solution()) for one in everyone])
    short = "same as the reference: forest_predict, predict_tree"
    assert flags == [
        ["same as the reference: forest_predict, grow, predict_tree"],
        [short, "same grow as c"],
        [short, "same grow as b"],
        [short],
    ]


def test_the_bonus_counts_only_when_asked():
    every_rule = sum(rule.points for stage in STAGES.values() for rule in stage.rules)
    assert settings_from({}).max_score == 100
    assert settings_from({"count-bonus": True}).max_score == every_rule


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("megabyte = 1", "has no key megabyte"),
        ("call-seconds = '2'", "call-seconds must be a number"),
        ("points = {split = -1}", "split must be a number, 0 or more"),
        ("points = ", "line 2"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.forest-kata]\n{line}\n")
    with pytest.raises(KataError, match=message):
        find_settings(tmp_path)
