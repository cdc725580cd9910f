"""What Windows and macOS do differently, imitated where the tests run on another system."""

import os
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from forest_kata.cli import main
from forest_kata.files import write_whole
from forest_kata.runner.sandbox import macos
from forest_kata.ui import commands
from handins import PREDICT_ONLY, gradebook, write, zipped
from variants import unconfined


@contextmanager
def held_open(path):
    """Windows lets nobody replace or rename a file that Excel, or Python, has open."""

    def refusing(move):
        def try_to_move(*paths):
            if path.resolve() in (Path(each).resolve() for each in paths):
                raise PermissionError(13, "Access is denied")
            return move(*paths)

        return try_to_move

    with path.open("rb"), pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename") if os.name != "nt" else ():
            patch.setattr(os, name, refusing(getattr(os, name)))
        yield


def test_a_gradebook_that_is_open_in_excel(kata, tmp_path, monkeypatch, capsys):
    files = {f"{name}/a.py": PREDICT_ONLY for name in ("ann", "Con")}
    monkeypatch.chdir(write(tmp_path, {"class.zip": zipped(files)}))
    arguments, out = ["check", "class.zip", "--out", "out"], tmp_path / "out"
    assert kata(*arguments).returncode == 0
    assert [row["feedback"] for row in gradebook(out)] == ["feedback/ann.txt", "feedback/Con_.txt"]

    def rerun(score):
        write(out, {"overrides.csv": f"id,score,note\nann,{score},"})
        return main([*arguments, *unconfined(arguments)])

    with held_open(out / "gradebook.csv"):
        assert rerun(40) == 2
    said = capsys.readouterr().err
    assert "gradebook.csv is OUT OF DATE" in said
    assert "open in Excel, close it" in said
    assert "40 / 100" in (out / "feedback/ann.txt").read_text("utf-8")
    assert rerun(40) == 0
    assert (gradebook(out)[0]["score"], [*out.rglob("*.edited-*")]) == ("40", [])
    with held_open(out / "gradebook.csv"):
        assert rerun(40) == 0  # nothing in it changes

    write(out, {"gradebook.csv": "my own edits"})
    with held_open(out / "gradebook.csv"):
        assert rerun(50) == 2
    assert rerun(50) == 0
    assert (out / "gradebook.edited-1.csv").read_text() == "my own edits"


def test_a_write_waits_for_a_reader_but_not_for_ever(tmp_path, monkeypatch):
    path = write(tmp_path, {"grow.py": "old"}) / "grow.py"
    with held_open(path), pytest.raises(OSError, match="close it"):
        write_whole(path, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]

    (reader := held_open(path)).__enter__()
    monkeypatch.setattr(time, "sleep", lambda _: reader.__exit__(None, None, None))
    write_whole(path, b"new")
    assert path.read_text() == "new"


@pytest.mark.parametrize(("variables", "start"), [({}, "& "), ({"PROMPT": "$P$G"}, "")])
def test_a_command_can_be_pasted_into_powershell_or_cmd(monkeypatch, variables, start):
    monkeypatch.setattr(commands, "os", SimpleNamespace(name="nt", environ=variables))
    assert commands.join(r"C:\my kata\python", "-V") == rf'{start}"C:\my kata\python" -V'
    assert commands.join("cd", "my kata") == 'cd "my kata"'


@pytest.mark.parametrize("framework", ["Python", ""])
def test_the_macos_profile_opens_a_framework_but_no_other_prefix(tmp_path, monkeypatch, framework):
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "Versions"))
    monkeypatch.setattr(sysconfig, "get_config_var", {"PYTHONFRAMEWORK": framework}.get)
    profile = macos.Profile([], [tmp_path / "class"]).command(tmp_path / "scratch")[-1]
    [reading] = [rule for rule in profile.splitlines() if "file-map-executable" in rule]
    assert ('Versions")' in reading) == bool(framework)
