"""The autograder zip, run in a copy of Gradescope's folders."""

import json
import os
import shlex
import subprocess
import sys
import zipfile

import pytest

from forest_kata.grading.settings import settings_from
from forest_kata.ui.gradescope import gradescope_results
from handins import TIE_BUG, changed, write
from variants import edited, judged, write_kata


@pytest.mark.skipif(os.name == "nt", reason="the scripts are for Gradescope's Linux")
def test_run_autograder_writes_results(kata, tmp_path):
    write(tmp_path, {"pyproject.toml": "[tool.forest-kata.points]\nfeature_ties = 14"})
    assert kata("gradescope", "--seed", "3", "--hide").returncode == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
    files = {
        "run_autograder": (root / "source/run_autograder").read_bytes(),
        "submission/hw/mine.py": changed(TIE_BUG),
        # In place of setup.sh, which needs the network.
        "source/venv/bin/python": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n',
    }
    for name in files:
        (write(root, files) / name).chmod(0o755)
    subprocess.run(root / "run_autograder", check=True, cwd="/")

    results = json.loads((root / "results/results.json").read_text())
    tests = results["tests"]
    assert results["score"] == sum(test["score"] for test in tests) == 96
    assert sum(test["max_score"] for test in tests) == 110
    assert {part["output_format"] for part in (results, *tests)} == {"text"}
    assert {part["visibility"] for part in (results, *tests)} == {"after_published"}
    [charged] = [test for test in tests if test["score"] < test["max_score"]]
    assert charged["status"] == "failed"
    assert "highest index" in charged["output"]
    assert "-14 Feature tie goes to the highest index" in " ".join(results["output"].split())


def test_another_file_is_not_overwritten(kata, tmp_path):
    write(tmp_path, {"submissions.zip": "students' work"})
    assert kata("gradescope", "submissions.zip").returncode == 2
    assert (tmp_path / "submissions.zip").read_text() == "students' work"


def test_without_edit_hints_no_edit_is_shown_before_the_marks(tmp_path):
    slip = edited("predict_tree", "<= tree", "< tree")
    report = judged(write_kata(tmp_path, predict_tree=slip), only="predict")
    settings = settings_from({"edit-hints": False})
    for hidden in (False, True):
        assert ("Mended" in str(gradescope_results(report, settings, hidden))) == hidden
