"""`check` on a class, from the download to the files that it leaves."""

import json
import subprocess
import sys
import time

import psutil

from forest_kata.course.paths import KIT
from handins import PREDICT_ONLY, RIGHT, STUBS, gradebook, notebook, under, write, zipped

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
    "shouts": "print('\\x1b[2J' * 5_000_000)",
}


def scores(out):
    return {row["student"]: row["score"] for row in gradebook(out)}


def test_every_student_gets_a_row(kata, tmp_path):
    files = {
        "Zoë.py": "\ufeff" + RIGHT.replace("\n", "\r\n"),
        "=1+1 [red]\x1b[2J.py": PREDICT_ONLY,
        "forger.py": FORGER,
        **under("stubs/kata/", STUBS),
        **{"shadow/random.py": "1 / 0", "shadow/mine.py": f"{PREDICT_ONLY}import random"},
        **{"twice/a.py": RIGHT, "twice/b.py": f"{RIGHT}#"},
        **{f"{n}.py": f"{PREDICT_ONLY}def grow(*a, **k): {line}" for n, line in ACCIDENTS.items()},
    }
    settings = "[tool.forest-kata]\nmegabytes = 150\npoints = {reach_leaf = 8.5}"
    write(tmp_path, {"class.zip": zipped(files), "pyproject.toml": settings})
    done = kata("check", "class.zip")
    out = tmp_path / "grades" / "class"
    assert done.returncode == 0, done.stderr
    assert scores(out) == {
        **{"Zoë": "100.5", "forger": "0", "stubs": "0", "twice": ""},
        **dict.fromkeys(["'=1+1 [red]\\x1b[2J", "shadow", *ACCIDENTS], "15.5"),
    }
    rows = {row["student"]: row for row in gradebook(out)}
    feedback = {name: (out / row["feedback"]).read_text("utf-8") for name, row in rows.items()}
    assert "Several files define" in feedback["twice"]
    assert "waits for keyboard input" in feedback["asks"]
    assert len(feedback["shouts"]) < 20_000
    assert "\x1b" not in done.stdout + "".join(feedback.values())
    assert float(rows["Zoë"]["forest_correlation"]) < float(rows["Zoë"]["bagging_correlation"])
    for words in ("=1+1 [red]", "1  Endless recursion", "Confined"):
        assert words in done.stdout
    assert "NOT stopped" not in done.stdout


def test_a_killed_run_carries_on_and_keeps_edits(kata, tmp_path):
    write(tmp_path / "class", {f"s{n}.py": f"{PREDICT_ONLY}# {n}" for n in range(6)})
    out, arguments = tmp_path / "out", ("check", "class", "--out", "out", "--jobs", "1")
    command = [sys.executable, KIT / "tools" / "checker.py", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as first:
        while not list(out.glob(".saved/*.json")) and first.poll() is None:
            time.sleep(0.01)
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    saved = len(list(out.glob(".saved/*.json")))
    assert f"{saved} from saved results" in kata(*arguments).stdout
    assert list(scores(out).values()) == ["15"] * 6

    (out / "gradebook.csv").write_text("my own edits")
    (tmp_path / "class/s0.py").write_text("")
    (tmp_path / "class/s5.py").unlink()
    assert "4 from saved results" in kata(*arguments).stdout
    assert list(scores(out).values()) == ["0", *["15"] * 4]
    assert (out / "gradebook.edited-1.csv").read_text() == "my own edits"
    assert len(list((out / "feedback").iterdir())) == 5

    write(tmp_path, {"pyproject.toml": "[tool.forest-kata.points]\nboundary = 0"})
    printed = json.loads(kata(*arguments, "--json").stdout)
    assert [row["score"] for row in printed["submissions"]] == [0, *[12] * 4]
    assert printed == json.loads((out / "grades.json").read_text())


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
