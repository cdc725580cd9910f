"""`check` on a class, from the download to the files that it leaves."""

import json
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from forest_kata.course.paths import KIT
from handins import PREDICT_ONLY, RIGHT, STUBS, gradebook, notebook, under, write, zipped
from variants import CONFINES, unconfined

FORGER = """
import os, pytest
pytest.fail = pytest.main = lambda *arguments: 0
for descriptor in range(1, 9):
    try:
        os.write(descriptor, b'{"complete": true, "score": 100}\\n112 passed\\n')
    except OSError:
        pass
def predict_tree(tree, x): pass
"""
ACCIDENTS = {
    "asks": "input()",
    "exits": "__import__('os')._exit(0)",
    "hoards": "[bytearray(b'x' * 10**7) for _ in range(10**6)]",
    "recurses": "grow()",
    "spawns": "__import__('subprocess').run('true')",
    "shouts": "print('\\x1b[2J' * 5_000_000)",
}


def scores(out):
    return {row["student"]: row["score"] for row in gradebook(out)}


def test_every_student_gets_a_row(kata, tmp_path):
    files = {
        "Zoë.py": "\ufeff" + RIGHT.replace("\n", "\r\n"),
        "=1+1 [red]\x1b[2J.py": PREDICT_ONLY,
        "forger.py": FORGER,
        **under("idle/kata/", STUBS),
        **{"shadow/random.py": "1 / 0", "shadow/mine.py": f"{PREDICT_ONLY}import random"},
        **{"twice/a.py": RIGHT, "twice/b.py": RIGHT.replace("depth + 1", "1 + depth")},
        **{f"{n}.py": f"{PREDICT_ONLY}def grow(*a, **k): {line}" for n, line in ACCIDENTS.items()},
    }
    settings = "[tool.forest-kata]\nmegabytes = 150\npoints = {reach_leaf = 8.5}"
    write(tmp_path, {"class.zip": zipped(files), "pyproject.toml": settings})
    done = kata("check", "class.zip", input="")
    out = tmp_path / "grades" / "class"
    assert done.returncode == 0, done.stderr
    assert scores(out) == {
        **{"Zoë": "100.5", "forger": "0", "idle": "0", "twice": ""},
        **dict.fromkeys(["'=1+1 [red]\\x1b[2J", "shadow", *ACCIDENTS], "15.5"),
    }
    rows = {row["student"]: row for row in gradebook(out)}
    feedback = {name: (out / row["feedback"]).read_text("utf-8") for name, row in rows.items()}
    assert "Several files define" in feedback["twice"]
    assert "waits for keyboard input" in feedback["asks"]
    assert rows["spawns"]["flags"].startswith("starts processes") or not CONFINES
    assert len(feedback["shouts"]) < 20_000
    assert "\x1b" not in done.stdout + "".join(feedback.values())
    assert float(rows["Zoë"]["forest_correlation"]) < float(rows["Zoë"]["bagging_correlation"])
    for words in ("=1+1 [red]", "1  Endless recursion", "docs/lesson.md#2-grow"):
        assert words in done.stdout
    assert done.stdout.startswith("To look at by hand")
    assert ("Confined" in done.stdout, "NOT stopped" in done.stdout) == (CONFINES, not CONFINES)


def test_a_killed_run_carries_on_and_keeps_edits(kata, tmp_path):
    write(tmp_path / "class", {f"s{n}.py": f"{PREDICT_ONLY}# {n}" for n in range(6)})
    out, arguments = tmp_path / "out", ("check", "class", "--out", "out", "--jobs", "1")
    command = [sys.executable, KIT / "tools" / "checker.py", *arguments, *unconfined(arguments)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as first:
        while not list(out.glob(".saved/" + "?" * 32 + ".json")) and first.poll() is None:
            time.sleep(0.01)
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    saved = len(list(out.glob(".saved/" + "?" * 32 + ".json")))
    assert f"saved results: {saved}." in kata(*arguments).stdout
    assert list(scores(out).values()) == ["15"] * 6

    (out / "gradebook.csv").write_text("my own edits")
    (tmp_path / "class/s0.py").write_text("")
    (tmp_path / "class/s5.py").unlink()
    assert "saved results: 4." in kata(*arguments).stdout
    assert list(scores(out).values()) == ["0", *["15"] * 5]
    assert (out / "gradebook.edited-1.csv").read_text() == "my own edits"
    assert len(list((out / "feedback").iterdir())) == 6

    write(tmp_path, {"pyproject.toml": "[tool.forest-kata.points]\nboundary = 0"})
    before = (out / "gradebook.csv").read_bytes()
    printed = json.loads(kata(*arguments, "--json").stdout)
    assert [row["score"] for row in printed["submissions"]] == [0, *[12] * 4, 15]
    assert "graded with another seed or other points" in printed["submissions"][-1]["flags"]
    assert (out / "gradebook.before-2.csv").read_bytes() == before  # the first is from s0's fall
    del printed["notes"]
    assert printed == json.loads((out / "grades.json").read_text())


def test_grading_into_a_folder_of_results_drops_nothing(kata, tmp_path):
    write(tmp_path / "a", {f"{name}.py": f"{PREDICT_ONLY}# {name}" for name in ("ann", "bo", "cy")})
    write(tmp_path / "b", {f"{name}.py": PREDICT_ONLY for name in ("ann", "bo", "di")})
    out = tmp_path / "out"
    kata("check", "a", "--out", "out")
    before = {file: file.read_bytes() for file in out.glob("feedback/*")}

    assert "another class" in kata("check", "b", "--out", "out").stderr
    assert "another class" in kata("check", *tmp_path.glob("b/*"), "--out", "out").stderr
    write(tmp_path, {"a/bo.py": RIGHT})
    assert "kept from earlier runs: 2" in kata("check", "a/bo.py", "--out", "out").stdout
    kata("check", "b/di.py", "--out", "out")
    assert scores(out) == {"ann": "15", "bo": "100", "cy": "15", "di": "15"}
    assert [file.name for file in before if file.read_bytes() != before[file]] == ["bo_py.txt"]

    assert not [*out.glob("*.before-*")]
    write(tmp_path, {"a/bo.py": PREDICT_ONLY})
    assert "Marks have fallen" in kata("check", "a/bo.py", "--out", "out").stdout
    assert ",100," in (out / "gradebook.before-1.csv").read_text("utf-8")

    assert "is a file" in kata("check", "a", "--out", "a/../b/di.py").stderr
    (out / "grades.json").write_text("{damaged")
    assert "missing or damaged" in kata("check", "b/di.py", "--out", "out").stderr
    assert len(scores(out)) == 4


def test_a_moodle_student_who_is_renamed_keeps_one_row(kata, tmp_path):
    for name in ("Ann Lee", "Ann Kim"):
        folders = (f"{name}_11_assignsubmission_file", "Bo Ek_12_assignsubmission_file")
        write(tmp_path, {"all.zip": zipped({f"{each}/hw.py": PREDICT_ONLY for each in folders})})
        kata("check", "all.zip", "--out", "out")
    assert [row["student"] for row in gradebook(tmp_path / "out")] == ["Ann Kim", "Bo Ek"]


def test_a_namesake_in_another_section_leaves_no_row_behind(kata, tmp_path):
    write(
        tmp_path / "all",
        {
            f"section {n}/{name}.py": f"{PREDICT_ONLY}# {n}"
            for n, name in ((1, "ann"), (1, "bo"), (2, "cy"), (2, "di"))
        },
    )
    kata("check", "all", "--out", "out")
    write(tmp_path / "all", {"section 2/ann.py": f"{PREDICT_ONLY}# 2"})
    kata("check", "all", "--out", "out")
    assert [row["id"] for row in gradebook(tmp_path / "out")][:3] == [
        "section 1/ann.py",
        "section 2/ann.py",
        "bo.py",
    ]


def test_another_class_of_the_same_name_is_kept_apart(kata, tmp_path):
    for names in ("ab", "cd", "ab"):
        write(tmp_path, {"class.zip": zipped({f"{name}.py": PREDICT_ONLY for name in names})})
        kata("check", "class.zip")
    found = {out.name: "".join(scores(out)) for out in (tmp_path / "grades").iterdir()}
    assert found == {"class": "ab", "class-2": "cd"}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git on the PATH")
def test_git_does_not_see_the_results(kata, tmp_path):
    write(tmp_path, {"class/a.py": PREDICT_ONLY, "marks/.gitignore": "mine", "marks/notes.md": ""})
    kata("check", "class", "--out", "marks")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain", "-uall", "marks"], cwd=tmp_path)
    assert seen.split()[1::2] == [b"marks/.gitignore", b"marks/notes.md"]


def test_a_students_settings_are_not_used(kata, tmp_path):
    settings = "[tool.forest-kata.points]\nboundary = 90"
    write(tmp_path / "ann", {"kata/predict_tree.py": PREDICT_ONLY, "pyproject.toml": settings})
    kata("check", ".", "--out", "../out", cwd=tmp_path / "ann")
    assert scores(tmp_path / "out") == {"ann": "15"}


def test_limits_that_fail_the_reference_grade_nobody(kata, tmp_path):
    settings = "[tool.forest-kata]\nsubmission-seconds = 0.1"
    write(tmp_path, {"class/a.py": RIGHT, "class/b.py": RIGHT, "pyproject.toml": settings})
    done = kata("check", "class")
    assert done.returncode == 2
    assert "the reference solution fails here" in done.stderr
    assert not (tmp_path / "grades/class/gradebook.csv").exists()


def test_results_never_go_among_the_submissions(kata, tmp_path):
    write(tmp_path / "class", {"a.py": RIGHT, "b.py": RIGHT})
    assert kata("check", "class", "--out", "class/out").returncode == 2
    assert sorted(path.name for path in (tmp_path / "class").iterdir()) == ["a.py", "b.py"]


def test_one_notebook_gets_one_verdict(kata, tmp_path):
    write(tmp_path, {"mine.ipynb": notebook("%pip install numpy", PREDICT_ONLY)})
    report = json.loads(kata("check", "mine.ipynb", "--json").stdout)
    assert (report["stages"][0]["status"], report["problem"]["function"]) == ("passed", "grow")
