"""The stage files decide, under the checker and under bare pytest alike."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from forest_kata.checking.stage import run_stage
from forest_kata.course.paths import KIT, SOLUTIONS, STAGE_TESTS
from forest_kata.course.stages import CORE, EXERCISES, RULES, STAGES
from forest_kata.course.stubs import starting_text, stub_text
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.calls import Limits
from forest_kata.runner.client import start_workers
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program
from variants import edited, judged, sandbox, write_kata


def under_plain_pytest(folder, *options):
    """The outcomes of each stage's tests."""
    outcomes = {}

    class Recorder:
        def pytest_runtest_logreport(self, report):
            if report.when == "call" or not report.passed:
                stage = report.fspath.rpartition("_")[2].removesuffix(".py")
                outcomes.setdefault(stage, set()).add(report.outcome)

    arguments = [str(STAGE_TESTS), f"--rootdir={KIT}", f"--solution={folder}", *options]
    quick = [
        "-p",
        "no:cacheprovider",
        "-p",
        "no:unraisableexception",
        "--import-mode=importlib",
        "--no-summary",
    ]
    pytest.main([*arguments, *quick], plugins=[Recorder()])
    return outcomes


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


def test_an_unheard_of_bug_gets_evidence_and_no_guess(tmp_path):
    grow = edited(
        "grow",
        "X, y = np.asarray(X), np.asarray(y)",
        "X = X * (len(y) % 3 > 0)\n    X = X * (len(y) != 12)",
    )
    with start_workers(1, sandbox(), Limits()) as workers:
        program = Program(read_solution(write_kata(tmp_path, grow=grow)), workers)
        [failure] = run_stage(STAGES["grow"], program, 0).failures
        assert name_failure(program, failure) is None
    assert failure.got.startswith("a leaf")


def test_a_generated_failure_is_shrunk(tmp_path):
    grow = edited("grow", "splits[j][1])", "(splits[j][1], j))")
    problem = judged(write_kata(tmp_path, grow=grow), "generated").problem
    rows, _ = problem.failure.tables
    assert (rows.headers, len(rows.rows)) == (("f0", "f1", "label"), 2)


def test_the_vote_blames_a_faulty_predict_tree(tmp_path):
    walk = edited("predict_tree", '<= tree["threshold"]', '< tree["threshold"]')
    problem = judged(write_kata(tmp_path, predict_tree=walk), "vote").problem
    assert (problem.function, problem.known.id) == ("predict_tree", "predict_equal_goes_right")


def test_the_vote_is_blamed_for_misusing_predict_tree(tmp_path):
    vote = edited("forest_predict", "predict_tree(tree, x) for", "predict_tree(x, tree) for")
    assert judged(write_kata(tmp_path, forest_predict=vote)).problem.function == "forest_predict"


def test_every_rule_has_tests():
    marked = "".join(stage.tests.read_text("utf-8") for stage in STAGES.values())
    assert set(re.findall(r'rule\("(\w+)"\)', marked)) == set(RULES)
    assert sum(rule.points for stage in CORE for rule in stage.rules) == 100


def test_stage_files_import_nothing_of_ours_but_testing():
    for stage in STAGES.values():
        ours = re.findall(r"(?m)^(?:from|import) (forest_kata\S*)", stage.tests.read_text("utf-8"))
        assert ours == ["forest_kata.testing"]


@pytest.fixture
def kit_copy(tmp_path):
    """Runs the checker of a clone of its own, in a folder that pytest and globs could trip on."""
    clone = tmp_path / "term [2] é"
    for folder in ("kata", "tools", "tests/stages"):
        shutil.copytree(KIT / folder, clone / folder)
    write_kata(clone)

    def check_json(*arguments):
        command = [sys.executable, "tools/checker.py", "check", "--json", *arguments]
        environment = os.environ | {"PYTHONPATH": str(clone / "tools")}
        done = subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True)
        return json.loads(done.stdout) if done.stdout else done.stderr

    return clone, check_json


def test_without_their_assertions_the_stages_pass_wrong_code(kit_copy):
    clone, check_json = kit_copy
    write_kata(
        clone,
        grow=edited(
            "grow", "depth >= max_depth", "depth > max_depth", "replace=False", "replace=True"
        ),
    )
    assert not check_json()["complete"]
    for file in (clone / "tests/stages").glob("*.py"):
        file.write_text(re.sub(r"(?m)^( +)assert ", r"\1_ = ", file.read_text("utf-8")), "utf-8")
    report = check_json()
    assert report["complete"]
    assert "differ from the kit's own" in report["notes"][0]


def test_an_instructors_own_plain_tests(kit_copy):
    clone, check_json = kit_copy
    with (clone / "tests/stages/test_01_predict.py").open("a") as file:
        file.write(
            "def test_with_a_fixture(tmp_path): assert tmp_path.is_dir()\n"
            "@pytest.mark.skip\ndef test_skipped(): assert False\n"
            "@pytest.mark.xfail\ndef test_known(): assert False\n"
        )
    first = check_json("--stage", "predict")
    assert isinstance(first, dict), first
    assert first["problem"] is None
    with (clone / "tests/stages/test_01_predict.py").open("a") as file:
        file.write("def test_mine(yours): assert yours.predict_tree(leaf(1), [0]) == 2, 'no'\n")
    assert check_json("--stage", "predict")["problem"]["message"] == "This rule does not hold. no"


def test_one_seed_gives_the_same_cases_whatever_is_loaded(tmp_path):
    script = """if True:
        import sys, zlib
        from forest_kata.checking.stage import run_stage
        from forest_kata.course.stages import STAGES
        from forest_kata.course.paths import SOLUTIONS
        from forest_kata.runner import executor, finding, program
        class Noting(executor.Executor):
            def answer(self, call):
                print(zlib.crc32(repr(call.arguments).encode()))
                return super().answer(call)
        exec(sys.argv[2])
        reference = program.Program(finding.read_solution(SOLUTIONS), [Noting()])
        run_stage(STAGES["generated"], reference, int(sys.argv[1]))
    """
    (tmp_path / "numbers_of_mine.py").write_text(f"MINE = {list(range(-300, 300, 7))}")
    plain, crowded, other = (
        subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=tmp_path)
        for arguments in [("3", ""), ("3", "import numbers_of_mine"), ("4", "")]
    )
    assert plain == crowded != other
