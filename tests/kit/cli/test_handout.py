"""A handout works on a student's own code, and has no solution to give."""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest

from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import solution_text, stub_text
from handins import TIE_BUG, gradebook, write
from variants import edited, write_kata

SETTINGS = "[tool.forest-kata]\nedit-hints = false\npoints = {feature_ties = 14}"


@pytest.fixture
def handout(kata, tmp_path):
    write(tmp_path, {"pyproject.toml": SETTINGS})
    assert kata("handout", "hw").returncode == 0
    return (tmp_path / "hw").rename(tmp_path.with_name(f"{tmp_path.name}-home"))


def run(handout, *arguments):
    command = [sys.executable, "-c", "import forest_kata.cli as c; exit(c.main())", *arguments]
    environment = os.environ | {"PYTHONPATH": str(handout / "tools")}
    options = {"input": "y\n", "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, cwd=handout, env=environment, **options)


def test_it_holds_and_prints_no_solution(handout):
    everything = "".join(file.read_text("utf-8") for file in handout.rglob("*") if file.is_file())
    for name in EXERCISES:
        stub = stub_text(name).splitlines()
        work = [line for line in solution_text(name).splitlines() if line not in stub]
        assert [line for line in work if len(line) > 55 and line in everything] == []
    assert not [*handout.rglob("solutions"), *handout.rglob(".git")]
    for command in (
        "solution grow --yes",
        "check --solutions",
        "dojo --start vote",
        "check . --out ../x",
    ):
        done = run(handout, *command.split())
        assert (done.returncode, "no solutions" in done.stderr) == (2, True), command
    needs = tomllib.loads((handout / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"hypothesis=={metadata.version('hypothesis')}" in needs
    assert re.search(r"lowest feature +\| 14 +\| 14 ", (handout / "README.md").read_text("utf-8"))


def test_it_shows_the_mark_that_the_grader_gives(kata, tmp_path, handout):
    write_kata(handout, grow=edited("grow", *TIE_BUG))
    hints = [run(handout, "hint").stdout for _ in range(4)]
    assert "Hint 3/3" in hints[-1]
    assert "reversed(features), key=lambda j: splits[j][1])\n+" not in hints[-1]
    assert re.search(r"96 +of 110", run(handout, "check").stdout)

    assert run(handout, "reset", "predict_tree").returncode == 0
    kata("check", handout, "--out", "out")
    [row] = gradebook(tmp_path / "out")
    assert json.loads(run(handout, "check", "--json").stdout)["score"] == float(row["score"]) == 74
    assert row["review"] == ""


def test_a_folder_in_use_is_left_alone(kata, tmp_path):
    write(tmp_path, {"hw/notes.txt": "mine"})
    assert kata("handout", "hw").returncode == 2
    assert [file.name for file in (tmp_path / "hw").iterdir()] == ["notes.txt"]


def test_the_rubric_adds_up(kata, tmp_path):
    write(tmp_path, {"pyproject.toml": f"{SETTINGS}\nlate-penalty = 7.5"})
    text = kata("rubric").stdout
    assert sum(map(int, re.findall(r"(?m)^\|[^|]+\| (\d+) ", text))) == 110
    assert ("out of 110" in text, "loses 7.5 points" in text) == (True, True)
