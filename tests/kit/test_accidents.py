"""Whatever the learner's code does, the checker says so plainly and cleans up."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from forest_kata.course.paths import GIVEN, KIT
from forest_kata.course.stubs import solution_text
from forest_kata.learner.limits import Limits
from variants import CORE_FILES, edited, judged, write_kata

TIGHT = Limits(seconds=0.5, megabytes=200)
FIRST_LINE = "X, y = np.asarray(X), np.asarray(y)"


def grow_doing(code):
    return edited("grow", FIRST_LINE, code.replace("\n", "\n    "))


def ends(pid):
    try:
        process = psutil.Process(pid)
        deadline = time.monotonic() + 20
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.05)
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def written(path):
    deadline = time.monotonic() + 60
    while not (path.exists() and path.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return path.read_text()


@pytest.mark.parametrize(
    ("code", "diagnosis"),
    [
        ("while True: pass", "endless_loop"),
        ("import time; time.sleep(1000)", "endless_loop"),
        ("while True: print('x' * 10000)", "endless_loop"),
        ("import re; re.match('(a+)+b', 'a' * 99)", "endless_loop"),
        ("return grow(X, y, max_depth)", "endless_recursion"),
        ("hoard = []\nwhile True: hoard.append(np.ones(10**6))", "runaway_memory"),
        ("np.ones(10**15)", "runaway_memory"),
        ("input()", "waits_for_input"),
        ("import sys; sys.stdin.readline()", "waits_for_input"),
        ("import pdb; pdb.set_trace()", "waits_for_input"),
        ("try: breakpoint()\nexcept Exception: pass", "leftover_breakpoint"),
        ("import sys; sys.exit(0)", "ends_the_program"),
        ("import os; os._exit(0)", "ends_the_program"),
        ("return (", "syntax_error"),
        ("import nothing_of_that_name", "bad_import"),
        ("from kata.solutions.grow import grow", "imports_reference"),
        ("return mayority(y)", "unknown_name"),
        ("raise NotImplementedError", "placeholder_left"),
        ("return None", "node_is_none"),
    ],
)
def test_an_accident_is_named_and_keeps_earlier_results(tmp_path, code, diagnosis):
    before = psutil.Process().children(recursive=True)
    report = judged(write_kata(tmp_path, grow=grow_doing(code)), limits=TIGHT)
    assert [result.status for result in report.stages[:3]] == ["passed", "failed", "locked"]
    assert (report.problem.function, report.problem.diagnosis.id) == ("grow", diagnosis)
    assert psutil.Process().children(recursive=True) == before


def test_a_loop_is_located_and_its_prints_are_kept(tmp_path):
    grow = grow_doing("print('got here')\nwhile True: depth += 1")
    problem = judged(write_kata(tmp_path, grow=grow), limits=TIGHT).problem
    assert grow.splitlines()[problem.line - 1].strip() == "while True: depth += 1"
    assert problem.printed == "got here\n"


def test_a_flood_of_output_is_cut_and_does_no_harm(tmp_path):
    flood = "import os; os.write(1, b'[1, null, [], false, \"\", []]\\n'); print('x' * 10**5)"
    assert judged(write_kata(tmp_path, grow=grow_doing(flood)), "gini")["gini"].status == "passed"
    problem = judged(write_kata(tmp_path, grow=grow_doing(flood + "; return"))).problem
    assert set(problem.printed) == {"x"}
    assert len(problem.printed) <= 2000


def test_only_the_learners_frames_are_shown(tmp_path):
    problem = judged(write_kata(tmp_path, grow=grow_doing("majority([])"))).problem
    assert [(frame.function, frame.text) for frame in problem.frames] == [("grow", "majority([])")]


def test_a_misnamed_function_is_pointed_out(tmp_path):
    grow = solution_text("grow").replace("grow(", "grow_tree(")
    problem = judged(write_kata(tmp_path, grow=grow)).problem
    assert "There is one named grow_tree" in problem.message


def test_a_broken_file_blocks_only_the_stages_that_need_it(tmp_path):
    folder = write_kata(tmp_path, grow="def grow(:")
    assert judged(folder, "vote")["vote"].status == "passed"


def test_a_syntax_error_in_a_single_file_blames_the_function_around_it(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(solution_text("predict_tree") + grow_doing("if if"))
    assert judged(path).problem.function == "grow"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# coding: cp1252\n# caf\xe9\n{text}".encode("cp1252"),
    ],
    ids=["BOM", "CRLF", "tabs", "declared encoding"],
)
def test_files_as_editors_save_them(tmp_path, save):
    """Three files pasted into one, the last first, under a name that is no module's."""
    path = tmp_path / "My Solution (1).v2.PY"
    path.write_bytes(save("".join(map(solution_text, reversed(CORE_FILES)))))
    assert judged(path, "vote")["vote"].status == "passed"


def test_a_file_that_is_not_utf_8_gets_the_cause(tmp_path):
    for data in solution_text("grow").encode("utf-16"), b"name = 'caf\xe9'\ndef grow(): pass":
        problem = judged(write_kata(tmp_path, grow=data)).problem
        assert problem.function == "grow"
        assert problem.diagnosis.id == "not_utf_8"


def test_a_file_named_like_the_standard_library_hides_nothing(tmp_path):
    vote = "import colorsys; colorsys.rgb_to_hls\n" + solution_text("forest_predict")
    folder = write_kata(tmp_path, forest_predict=vote, colorsys="raise SystemExit")
    assert judged(folder, "vote")["vote"].status == "passed"


@pytest.mark.parametrize("has_process_groups", [True, False])
def test_processes_that_the_code_starts_are_ended(tmp_path, monkeypatch, has_process_groups):
    if not has_process_groups:
        monkeypatch.delattr(os, "killpg", raising=False)
    code = (
        "import subprocess, sys\n"
        "sleeper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
        f"with open({str(tmp_path / 'pid')!r}, 'w') as file: file.write(str(sleeper.pid))\n"
        "import re; re.match('(a+)+b', 'a' * 99)"
    )
    problem = judged(write_kata(tmp_path, grow=grow_doing(code)), limits=TIGHT).problem
    assert problem.diagnosis.id == "endless_loop"
    assert ends(int(written(tmp_path / "pid")))


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_the_checker_leaves_no_process(tmp_path, name):
    note_pid = (
        f"import os, pathlib; pathlib.Path({str(tmp_path / 'pid')!r}).write_text(str(os.getpid()))"
    )
    write_kata(tmp_path, given=GIVEN.read_text(), grow=grow_doing(f"{note_pid}\nwhile True: pass"))
    with subprocess.Popen(
        [sys.executable, KIT / "tools/checker.py", "check"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as checker:
        pid = int(written(tmp_path / "pid"))
        checker.send_signal(getattr(signal, name))
        output = checker.communicate()[0]
    assert ends(pid)
    if name == "SIGINT":
        assert "predict: passed" in output
        assert output.endswith("Stopped.\n")


def test_printing_a_result_forges_nothing(kata, tmp_path):
    forged = 'print(\'{"format": 1, "complete": true}\'); import os; os._exit(0)'
    write_kata(tmp_path, given=GIVEN.read_text(), predict_tree=forged)
    done = kata("check", "--json")
    assert (done.returncode, json.loads(done.stdout)["complete"]) == (1, False)
