"""check, hint, solution, reset and init, run as a learner would run them."""

import json
import os
import re
import subprocess
import sys

import pytest

from forest_kata.course.paths import enclosing_workspace
from forest_kata.course.stages import HINTS, STAGES
from forest_kata.course.stubs import solution_text, stub_text
from handins import PREDICT_ONLY, write
from variants import edited, write_kata

TIES = edited("grow", "splits[j][1])", "(splits[j][1], j))")
TIE_LINE = TIES[: TIES.index("(splits[j][1], j)")].count("\n") + 1


def python(workspace, *arguments, typed=""):
    command = [sys.executable, *arguments]
    options = {"input": typed, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, cwd=workspace, **options)


def flat(text):
    return " ".join(text.split())


def test_a_new_workspace_is_not_started(kata, workspace):
    done = kata("check", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    unlocked = {s["id"]: s["status"] for s in report["stages"] if s["status"] != "locked"}
    assert unlocked == {"predict": "not_started", "split": "not_started"}
    assert (report["format"], report["complete"], report["statistics"]) == (1, False, None)
    assert report["problem"]["file"] == "kata/predict_tree.py"
    plain = python(workspace, "-m", "pytest", "-rs").stdout
    assert "not started" in plain
    assert "locked: pass stage 1, predict, first" in plain
    assert "NotImplementedError" not in plain


def test_with_no_command_and_no_terminal_it_checks_once(kata, workspace):
    done = kata()
    assert done.returncode == 0
    assert "1 predict: not started" in done.stdout


def test_the_core_is_enough(kata, workspace):
    write_kata(workspace)
    done = kata("check")
    assert done.returncode == 0
    assert re.search(r"OOB error .* on 150 of 150 rows", done.stdout)
    assert "kata/: bagging boosting importance split forest" in done.stdout
    assert re.search(r"Quiz .* quiz \w+", done.stdout)


def test_a_wrong_tree_is_explained_and_can_be_reproduced(kata, workspace):
    write_kata(workspace, grow=TIES)
    screen = kata("check").stdout
    for part in (
        "highest index wins",
        "<- wrong",
        "0.375 - 2/4 * 0 - 2/4 * 0.5 = 0.125",
        f"grow.py:{TIE_LINE}",
    ):
        assert part in screen
    above_the_commands = screen.partition("Try it")[0]  # a command is never wrapped
    assert max(map(len, above_the_commands.splitlines())) <= 80
    pasted = re.search(r"import numpy.*?\n\n", screen, re.DOTALL)[0]
    assert "'feature': 1" in python(workspace, "-i", typed=pasted).stdout
    options = re.search(r"Debug .* -m pytest (.*)", screen)[1].split()
    stepped = python(workspace, "-m", "pytest", *options, typed="p X.shape\nc\n").stdout
    assert "(Pdb) (4, 2)" in stepped


def test_bare_pytest_ends_with_the_checkers_diagnosis(workspace, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # a pipe on Windows
    write_kata(workspace, grow=TIES)
    _, _, diagnosis = python(workspace, "-m", "pytest", "-x").stdout.partition("= Forest Kata =")
    assert "highest index wins" in diagnosis
    assert f"kata/grow.py:{TIE_LINE}" in diagnosis
    assert "\n`-- right" in diagnosis


def test_the_edit_is_only_the_last_hint(kata, workspace):
    write_kata(workspace, predict_tree=edited("predict_tree", '<= tree["t', '< tree["t'))
    screens = [kata("check").stdout, *(kata("hint").stdout for _ in range(4))]
    assert ['<= tree["threshold"]' in screen for screen in screens] == [False] * 4 + [True]


def test_the_debugger_opens_where_the_code_crashed(kata, workspace):
    write_kata(workspace, predict_tree=edited("predict_tree", '["value"]\n', '["label"]\n'))
    options = re.search(r"Debug .* -m pytest (.*)", kata("check").stdout)[1].split()
    assert (
        "(Pdb) {'value': 7}"
        in python(workspace, "-m", "pytest", *options, typed="p tree\nq\n").stdout
    )


def test_the_screen_survives_an_ascii_console_and_hostile_prints(kata, workspace):
    noisy = (
        "def grow(X, y, max_depth):\n    print('[bold]\\x1b[2J \\u00e9 :smile:')\n    return {}\n"
    )
    write_kata(workspace, grow=noisy)
    done = kata("check", env=os.environ | {"PYTHONIOENCODING": "ascii", "NO_COLOR": "1"})
    assert done.stdout.isascii()
    assert r"[bold]\x1b[2J \xe9 :smile:" in done.stdout
    assert done.stderr == ""


def test_a_learner_can_run_their_own_file(workspace):
    demo = "\nprint(forest_predict([{'value': 7}], [[0]]))\n"
    write_kata(workspace, forest_predict=solution_text("forest_predict") + demo)
    assert python(workspace, "kata/forest_predict.py").stdout == "[7]\n"


def test_a_locked_stage_can_be_run(kata, workspace):
    write_kata(workspace, exercises=["grow"])
    assert kata("check", "--stage", "gini").returncode == 0


@pytest.mark.parametrize(
    "arguments", [("reset", "given"), ("check", "nowhere.py"), ("check", "--seed", "-1")]
)
def test_a_command_that_cannot_run_says_why(kata, arguments):
    done = kata(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


def test_hints_come_one_a_call_and_follow_the_problem(kata, workspace):
    for shown in (1, 2, 3, 3):
        screen = flat(kata("hint").stdout)
        assert [flat(hint) in screen for hint in HINTS["stage predict"]].count(True) == shown
    write_kata(workspace, grow=TIES)
    (workspace / ".forest-kata" / "hints.json").write_text("{damaged")
    assert flat(HINTS["feature_ties"][0]) in flat(kata("hint").stdout)


def test_the_solution_is_earned_or_confirmed(kata, workspace):
    answer = 'while "value" not in tree:'
    assert answer not in kata("solution").stdout
    assert answer in kata("solution", "predict_tree", input="y\n").stdout
    write_kata(workspace, exercises=["predict_tree"])
    earned = kata("solution").stdout
    assert answer in earned
    assert "anyway" not in earned


def test_every_reset_has_a_backup_of_its_own(kata, workspace):
    grow, backups = workspace / "kata" / "grow.py", []
    (workspace / "kata" / "predict_tree.py").write_text("untouched")
    for work in (b"first \xe9\r\n", b"second"):
        grow.write_bytes(work)
        backups.append(re.search(r"saved in (.*)", kata("reset", "kata/grow.py").stdout)[1])
        assert grow.read_text() == stub_text("grow")
    kept = [(workspace / folder / "grow.py").read_bytes() for folder in backups]
    assert kept == [b"first \xe9\r\n", b"second"]
    assert (workspace / "kata" / "predict_tree.py").read_text() == "untouched"


def test_init_adds_what_is_missing_and_overwrites_nothing(kata, workspace):
    (workspace / "kata" / "grow.py").write_text("my work")
    (workspace / "kata" / "given.py").unlink()
    assert "Kept your kata/grow.py" in kata("init", ".").stdout
    assert (workspace / "kata" / "grow.py").read_text() == "my work"
    assert (workspace / "kata" / "given.py").exists()


def test_every_stage_has_its_section_in_the_lesson(workspace):
    lesson = (workspace / "docs" / "lesson.md").read_text(encoding="utf-8")
    assert all(f"\n## {stage.number}. {stage.id}\n" in lesson for stage in STAGES.values())


def test_commands_that_run_no_tests_import_nothing_heavy(workspace):
    script = (
        "import sys; from forest_kata.cli import main; main(['reset']); main(['init', '.']);"
        "print({'numpy', 'pytest', 'rich', 'psutil'} & set(sys.modules))"
    )
    assert python(workspace, "-c", script).stdout.endswith("set()\n")


def test_the_next_commands_can_be_run_as_printed(kata, tmp_path):
    write_kata(tmp_path, predict_tree="def predict_tree(tree, x):\n    return 1\n")
    one = kata("check", "kata", "--unconfined", "--stage", "predict").stdout
    assert "hint kata --unconfined" in " ".join(one.split())
    assert (
        "hint"
        not in kata("check", "kata/predict_tree.py", "kata/grow.py", "--stage", "predict").stdout
    )


@pytest.mark.parametrize(
    ("file", "paths"),
    [
        ("hw/inner/mine.py", ["hw"]),
        ("b/mine.py", ["a/helpers.py", "b/mine.py"]),
        ("kata/mine.py", ["kata/helpers.py", "kata/mine.py"]),
        ("lee_12345_678901_mine.py", ["lee_12345_678901_mine.py", "--layout=canvas"]),
    ],
)
def test_a_bug_is_placed_in_a_file_that_exists(kata, tmp_path, file, paths):
    write(tmp_path, {"a/helpers.py": "", "kata/helpers.py": ""})
    write(tmp_path, {file: PREDICT_ONLY.replace("<=", "<")})
    assert json.loads(kata("check", *paths, "--json").stdout)["problem"]["file"] == file


def test_a_hint_does_not_make_its_folder_a_workspace(kata, tmp_path):
    write(tmp_path, {"mine.py": PREDICT_ONLY.replace("<=", "<")})
    assert "Hint 1" in kata("hint", "mine.py").stdout
    assert enclosing_workspace(tmp_path) is None
