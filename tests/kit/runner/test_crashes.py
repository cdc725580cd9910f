"""Whatever the learner's code does, the checker says so plainly and cleans up."""

import json
import math
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from forest_kata.checking.stage import run_stage
from forest_kata.course.paths import GIVEN, KIT
from forest_kata.course.stages import STAGES
from forest_kata.course.stubs import solution_text
from forest_kata.exercises.common.naming import name_failure
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.runner import meter
from forest_kata.runner.calls import Limits
from forest_kata.runner.client import start_workers
from forest_kata.runner.finding import read_solution
from forest_kata.runner.meter import Meter
from forest_kata.runner.program import Program
from forest_kata.runner.sandbox import Sandbox
from variants import CONFINES, CORE_FILES, edited, judged, sandbox, write_kata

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


def written(folder, pattern):
    deadline = time.monotonic() + 60
    while not (text := "".join(path.read_text() for path in folder.glob(pattern))):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return text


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
        ("import subprocess; subprocess.run('true')", "starts_processes"),
        ("import multiprocessing; multiprocessing.Pool(2)", "starts_processes"),
        (
            "from concurrent.futures import ProcessPoolExecutor as P; P().submit(int)",
            "starts_processes",
        ),
        ("from sklearn.tree import DecisionTreeClassifier", "uses_library_trees"),
        ("return None", "node_is_none"),
    ],
)
def test_a_crash_is_named_and_spoils_no_other_function(tmp_path, code, diagnosis):
    if diagnosis == "starts_processes" and not CONFINES:
        pytest.skip("only confinement stops that")
    with start_workers(1, sandbox(), TIGHT) as workers:
        program = Program(read_solution(write_kata(tmp_path, grow=grow_doing(code))), workers)
        [failure] = run_stage(STAGES["grow"], program, 0).failures
        name = name_failure(program, failure)
        assert run_stage(STAGES["predict"], program, 0).status == "passed"
    assert (failure.function, name) == ("grow", diagnosis)
    assert all(not child.children() for child in psutil.Process().children())


def test_a_loop_is_located_and_its_prints_are_kept(tmp_path):
    grow = grow_doing("print('got here')\nwhile True: depth += 1")
    failure = judged(write_kata(tmp_path, grow=grow), "grow", TIGHT).problem.failure
    assert failure.crash.frames[-1].text == "while True: depth += 1"
    assert failure.reply.printed == "got here\n"


def test_listening_for_the_checker_spoils_no_request(tmp_path):
    often = "import sys; sys.modules['forest_kata.runner.worker_process'].LISTEN_SECONDS = 0"
    solution = read_solution(write_kata(tmp_path, grow=grow_doing(often)))
    with start_workers(1, sandbox(), TIGHT) as workers:
        program = Program(solution, workers)
        for rows in np.random.default_rng(0).integers(1, 9000, size=(1000, 3)).tolist():
            cases = [GrowCase(np.ones((count, 2)), np.ones(count, int), 0) for count in rows]
            replies = program.run([replace(case.call(), effort=1) for case in cases])
            assert [reply.value for reply in replies] == [{"value": 1}] * 3


def test_a_fresh_worker_outlives_the_cancelling_of_the_run_before(tmp_path):
    more_than_a_pipe_holds = f"# {'x' * 200_000}\n{FIRST_LINE}"
    solution = read_solution(write_kata(tmp_path, grow=grow_doing(more_than_a_pipe_holds)))
    with start_workers(1, Sandbox(), Limits()) as [worker]:
        worker.cancel.set()
        worker.load(solution)
        worker.cancel.clear()
        [reply] = worker.run([GrowCase(np.ones((1, 1)), np.ones(1), 1).call()])
    assert reply.value == {"value": 1}


def test_a_process_that_stops_reading_cannot_hold_the_checker(tmp_path):
    deafen = "import pickle, time; pickle.load = lambda file: time.sleep(1000)"
    solution = read_solution(write_kata(tmp_path, grow=grow_doing(deafen)))
    small, large = (GrowCase(np.ones((rows, 1)), np.ones(rows), 1) for rows in (1, 10**5))
    with start_workers(1, sandbox(), TIGHT) as workers:
        program = Program(solution, workers)
        assert program.run([small.call()])[0].value == {"value": 1}
        assert program.run([replace(large.call(), effort=1)])[0].crash.kind == "time"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork inherits the pipe")
def test_a_death_is_noticed_while_a_fork_holds_the_pipe(tmp_path):
    grow = grow_doing("import os, time; os._exit(3) if os.fork() else time.sleep(1000)")
    with start_workers(1, Sandbox(), Limits(seconds=1000)) as workers:
        program = Program(read_solution(write_kata(tmp_path, grow=grow)), workers)
        [failure] = run_stage(STAGES["grow"], program, 0).failures
    assert (failure.crash.kind, failure.crash.detail) == ("died", "exit status 3")


def test_sleep_is_stopped_where_the_system_does_not_report_it(tmp_path, monkeypatch):
    monkeypatch.setattr(meter, "REPORTS_SLEEP", False)
    monkeypatch.setattr(meter, "IDLE_SECONDS", 0.2)
    monkeypatch.setattr(meter, "WALL_CLOCK_FACTOR", math.inf)
    folder = write_kata(tmp_path, grow=grow_doing("import time; time.sleep(60); return"))
    with start_workers(1, sandbox(), TIGHT) as workers:
        [failure] = run_stage(STAGES["grow"], Program(read_solution(folder), workers), 0).failures
    assert failure.crash.kind == "time"


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux gives a thread's status")
def test_waiting_for_a_core_in_a_thread_is_not_sleep():
    spin = "def spin():\n    print(flush=True)\n    while True: pass\n"
    spin += "import threading; threading.Thread(target=spin).start()"
    with subprocess.Popen([sys.executable, "-c", spin], stdout=subprocess.PIPE) as busy:
        busy.stdout.readline()
        meter = Meter(busy.pid, TIGHT, None)
        looks = [meter._is_asleep(psutil.STATUS_SLEEPING) for _ in range(50)]
        busy.kill()
    assert not all(looks)


def test_a_flood_of_output_is_cut_and_does_no_harm(tmp_path):
    flood = "import os; os.write(1, b'[1, null, [], false, \"\", []]\\n'); print('x' * 10**5)"
    assert judged(write_kata(tmp_path, grow=grow_doing(flood)), "gini")["gini"].status == "passed"
    problem = judged(write_kata(tmp_path, grow=grow_doing(flood + "; return"))).problem
    assert set(problem.failure.reply.printed) == {"x"}
    assert len(problem.failure.reply.printed) <= 2000


def test_only_the_learners_frames_are_shown(tmp_path):
    problem = judged(write_kata(tmp_path, grow=grow_doing("majority([])"))).problem
    assert [(frame.function, frame.text) for frame in problem.failure.crash.frames] == [
        ("grow", "majority([])")
    ]


def test_a_broken_file_blocks_only_the_stages_that_need_it(tmp_path):
    folder = write_kata(tmp_path, grow="def grow(:")
    assert judged(folder, "vote")["vote"].status == "passed"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# coding: cp1252\n# caf\xe9\n{text}".encode("cp1252"),
        lambda text: f"# caf\xe9\n{text}".encode("cp1252"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["BOM", "CRLF", "tabs", "declared encoding", "ANSI", "UTF-16"],
)
def test_files_as_editors_save_them(tmp_path, save):
    """Three files pasted into one, the last first, under a name that is no module's."""
    path = tmp_path / "My Solution (1).v2.PY"
    path.write_bytes(save("".join(map(solution_text, reversed(CORE_FILES)))))
    assert judged(path, "vote")["vote"].status == "passed"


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
    with start_workers(1, Sandbox(), TIGHT) as workers:
        program = Program(read_solution(write_kata(tmp_path, grow=grow_doing(code))), workers)
        assert run_stage(STAGES["grow"], program, 0).failures[0].crash.kind == "time"
    assert ends(int(written(tmp_path, "pid")))


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_the_checker_leaves_no_process_or_folder(kata, tmp_path, name):
    note_pid = "import os; open('pid', 'w').write(str(os.getpid()))"
    (scratch := tmp_path / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    write_kata(tmp_path, given=GIVEN.read_text(), grow=grow_doing(f"{note_pid}\nwhile True: pass"))
    with subprocess.Popen(
        [sys.executable, KIT / "tools/checker.py", "check"],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as checker:
        pid = int(written(scratch, "*/pid"))
        checker.send_signal(getattr(signal, name))
        output = checker.communicate()[0]
    assert ends(pid)
    if name == "SIGINT":
        assert "predict: passed" in output
        assert output.endswith("Stopped.\n")
    kata("check", "--stage", "predict", env=environment)
    assert list(scratch.iterdir()) == []


def test_printing_a_result_forges_nothing(kata, tmp_path):
    forged = 'print(\'{"format": 1, "complete": true}\'); import os; os._exit(0)'
    write_kata(tmp_path, given=GIVEN.read_text(), predict_tree=forged)
    done = kata("check", "--json")
    assert (done.returncode, json.loads(done.stdout)["complete"]) == (1, False)
