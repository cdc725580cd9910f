"""Never pass wrong code, never fail right code, and name the mistake."""

import pytest

from catalogue import MISTAKES, RIGHT
from forest_kata.course.paths import KIT, SOLUTIONS, STAGE_TESTS
from forest_kata.course.stages import CORE, EXERCISE_OF, EXERCISES, RULES, STAGES
from forest_kata.course.stubs import starting_text, stub_text
from forest_kata.judge.explain import rule_of
from forest_kata.judge.session import with_judge
from variants import edited, judged, write_kata


def under_plain_pytest(folder, *options):
    """The outcomes of each stage's tests."""
    outcomes = {}

    class Recorder:
        def pytest_runtest_logreport(self, report):
            if report.when == "call" or not report.passed:
                stage = report.fspath.rpartition("_")[2].removesuffix(".py")
                outcomes.setdefault(stage, set()).add(report.outcome)

    arguments = [str(STAGE_TESTS), f"--rootdir={KIT}", f"--solution={folder}", *options]
    quick = ["-p", "no:cacheprovider", "-p", "no:unraisableexception", "--import-mode=importlib"]
    pytest.main([*arguments, *quick], plugins=[Recorder()])
    return outcomes


@pytest.mark.parametrize(
    ("exercise", "stage", "diagnosis", "edits"),
    [
        pytest.param(exercise, stage, diagnosis, edits, id=f"{exercise}-{diagnosis}")
        for exercise, mistakes in MISTAKES.items()
        for stage, diagnosis, *edits in mistakes
    ],
)
def test_a_mistake_fails_where_it_is_taught(tmp_path, exercise, stage, diagnosis, edits):
    folder = write_kata(tmp_path, **{exercise: edited(exercise, *edits)})
    only = stage if STAGES[stage].bonus else None
    problem = judged(folder, only).problem
    assert (problem.stage, EXERCISE_OF[problem.function]) == (stage, exercise)
    assert problem.diagnosis is not None, problem.message
    assert problem.diagnosis.id == diagnosis
    assert problem.file == str(folder / f"{exercise}.py")
    assert "failed" in under_plain_pytest(folder, "-x", f"--stage={stage}")[stage]


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_solution_passes(tmp_path, style):
    exercise, *edits = RIGHT[style]
    report = judged(write_kata(tmp_path, **{exercise: edited(exercise, *edits)}), seed=len(style))
    assert report.problem is None
    assert report.complete


def test_the_reference_passes_everything():
    report = judged(SOLUTIONS)
    assert {result.status for result in report.stages} == {"passed"}
    assert under_plain_pytest(SOLUTIONS) == {stage: {"passed"} for stage in STAGES}
    bagging, forest = report.statistics
    assert 0.394 <= bagging.correlation <= 0.465
    assert 0.218 <= forest.correlation <= 0.327
    assert 0.225 <= bagging.held_out_error <= 0.295
    assert 0.188 <= forest.held_out_error <= 0.248


@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_stub_is_not_started(tmp_path, exercise):
    folder = write_kata(tmp_path, EXERCISES, **{exercise: stub_text(exercise)})
    for stage in STAGES.values():
        if stage.exercise == exercise:
            assert judged(folder, stage.id)[stage.id].status == "not_started"


@pytest.mark.parametrize("start", ["predict", "grow", "gini", "vote", "subsets"])
def test_a_head_start_passes_the_earlier_stages_and_no_more(tmp_path, start):
    files = {stage.exercise: starting_text(stage.exercise, STAGES[start]) for stage in CORE}
    folder = write_kata(tmp_path, **files)
    assert judged(folder).problem.stage == start
    plain = under_plain_pytest(folder)
    assert [stage for stage in STAGES if "failed" in plain[stage]] == [start]
    assert all(plain[stage] == {"skipped"} for stage in list(STAGES)[STAGES[start].number :])


def test_one_of_two_mistakes_is_still_named(tmp_path):
    edits = "depth >= max_depth", "depth > max_depth", "splits[j][1])", "(splits[j][1], j))"
    problem = judged(write_kata(tmp_path, grow=edited("grow", *edits))).problem
    assert problem.diagnosis.id == "one_level_over"


def test_an_unheard_of_mistake_gets_evidence_and_no_guess(tmp_path):
    grow = edited("grow", "gini(y) == 0", "gini(y) == 0 or len(y) % 3 == 0")
    problem = judged(write_kata(tmp_path, grow=grow)).problem
    assert problem.diagnosis is None
    assert problem.evidence.got.startswith("a leaf")


def test_a_generated_failure_is_shrunk(tmp_path):
    grow = edited("grow", "splits[j][1])", "(splits[j][1], j))")
    problem = judged(write_kata(tmp_path, grow=grow), "generated").problem
    rows, _ = problem.evidence.tables
    assert (rows.headers, len(rows.rows)) == (("f0", "f1", "label"), 2)


def test_the_vote_blames_a_faulty_predict_tree(tmp_path):
    walk = edited("predict_tree", '<= tree["threshold"]', '< tree["threshold"]')
    problem = judged(write_kata(tmp_path, predict_tree=walk), "vote").problem
    assert (problem.function, problem.diagnosis.id) == ("predict_tree", "predict_equal_goes_right")


def test_the_vote_is_blamed_for_misusing_predict_tree(tmp_path):
    vote = edited("forest_predict", "predict_tree(tree, x) for", "predict_tree(x, tree) for")
    assert judged(write_kata(tmp_path, forest_predict=vote)).problem.function == "forest_predict"


def test_every_rule_has_tests_and_every_test_a_rule():
    tested = with_judge(lambda j: {rule_of(t) for stage in STAGES.values() for t in j.tests(stage)})
    assert tested == set(RULES)
    assert sum(rule.points for stage in CORE for rule in stage.rules) == 100
