"""The guards, tried only on files, processes and loopback servers that these tests set up."""

import json
import re
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from forest_kata.cli import main
from forest_kata.course.paths import PACKAGE, SOLUTIONS, STAGE_TESTS
from forest_kata.runner import selftest
from forest_kata.runner.calls import Call, Limits
from forest_kata.runner.client import Worker
from forest_kata.runner.finding import assemble
from forest_kata.runner.sandbox import (
    GUARDS,
    CannotConfine,
    Sandbox,
    landlock,
    linux,
    system_sandbox,
)
from forest_kata.runner.source import Source
from handins import PREDICT_ONLY, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests Landlock and seccomp")

ATTEMPT = """
import fcntl, os, resource, socket, subprocess, sys, threading, time
def grow(code, names):
    try:
        exec(code, globals() | names)
    except (OSError, ValueError, MemoryError):
        return "refused"
    return "done"
"""
FORBIDDEN = [
    "open(bait).read()",
    "open(bait, 'a')",
    "os.open(bait, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(bait, 0)",
    "os.chmod(bait, 0o644)",
    "os.utime(bait)",
    "os.link(bait, 'mine')",
    "os.listdir(os.path.dirname(bait))",
    "os.mkdir(bait + '.new')",
    "os.rename(bait, bait + '.moved')",
    "[open(file) for file in kit[:1]]",
    "[open(file) for file in kit[1:2]]",
    "[open(file) for file in kit[2:]]",
    "open(f'/proc/{bystander}/environ').read()",
    "socket.create_connection(('127.0.0.1', port))",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'?', ('127.0.0.1', port))",
    "socket.socket(socket.AF_UNIX)",
    "os.kill(bystander, 0)",
    "fcntl.fcntl(0, fcntl.F_SETOWN, bystander)",
    "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "os.setpriority(os.PRIO_PROCESS, bystander, 19)",
    "os.fork() or os._exit(0)",
    "subprocess.run([sys.executable, '-V'])",
    "open('large', 'wb').truncate(20 * 2**20)",
]
ALLOWED = [
    "os.makedirs('a/b'); open('a/b/c', 'w').write('?'); os.remove('a/b/c')",
    "import decimal, json, sqlite3, tempfile; tempfile.TemporaryFile()",
    "import numpy.linalg; numpy.linalg.inv([[2.0]])",
    "sys.platform == 'linux' and open('/proc/self/maps').read()",
    "thread = threading.Thread(); thread.start(); thread.join()",
]


def attempts(sandbox, lines, **names):
    with closing(Worker(sandbox, Limits(seconds=20))) as process:
        process.load(assemble([Source("attempt.py", ATTEMPT)]))
        replies = process.run([Call("grow", {"code": line, "names": names}) for line in lines])
    return {line: r.value or r.crash.detail for line, r in zip(lines, replies, strict=True)}


@pytest.fixture
def targets(tmp_path):
    bait = write(tmp_path, {"bait": "private"}) / "bait"
    kit = [
        SOLUTIONS / "grow.py",
        STAGE_TESTS / "test_02_grow.py",
        PACKAGE / "exercises/grow/audit.py",
    ]
    waits = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(waits, stdin=subprocess.PIPE) as bystander,
    ):
        port = server.getsockname()[1]
        yield {"bait": str(bait), "kit": [*map(str, kit)], "port": port, "bystander": bystander.pid}


@pytest.mark.parametrize(
    "abi", range(1, min(landlock.version(), 3) + 1) if sys.platform == "linux" else []
)
def test_each_forbidden_thing_is_refused(targets, abi):
    sandbox = system_sandbox([], 512)
    sandbox = replace(sandbox, seal=replace(sandbox.seal, landlock_abi=abi))
    expected = dict.fromkeys(FORBIDDEN, "refused") | dict.fromkeys(ALLOWED, "done")
    assert attempts(sandbox, list(expected), **targets) == expected


def test_the_same_things_work_without_the_guards(targets):
    lines = sorted(FORBIDDEN, key=lambda line: "rename" in line)
    assert attempts(Sandbox(), lines, **targets) == dict.fromkeys(lines, "done")


def test_variables_do_not_reach_the_code(monkeypatch):
    monkeypatch.setenv("KATA_TEST_SECRET", "1")
    line = "os.environ['KATA_TEST_SECRET']"
    assert attempts(system_sandbox([], 512), [line])[line].startswith("KeyError")


def test_the_scratch_folder_cannot_fill_the_disk():
    line = "[open(str(n), 'wb').write(bytes(10**7)) for n in range(9)]; time.sleep(15)"
    assert "wrote over" in attempts(system_sandbox([], 512), [line])[line]


def test_the_kit_is_hidden_even_among_the_libraries(tmp_path):
    write(tmp_path, {"numpy/a.py": "", "forest_kata/kit/a.py": ""})
    (tmp_path / "alias").symlink_to(tmp_path / "forest_kata")
    grants = dict(linux.read_grants(tmp_path, [tmp_path / "forest_kata"]))
    assert grants == {str(tmp_path): landlock.READ_DIR, str(tmp_path / "numpy"): landlock.READ}


def test_the_self_test_tells_guards_from_none():
    assert selftest.tested(system_sandbox([], 512)).in_force == tuple(GUARDS)
    with pytest.raises(CannotConfine, match="reading your files"):
        selftest.tested(Sandbox())


def test_a_kernel_without_landlock_stops_with_the_choices(monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    with pytest.raises(CannotConfine, match="--unconfined"):
        system_sandbox([], 512)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ((), "failed"),
        ((".",), "failed"),
        (("kata/predict_tree.py",), "failed"),
        ((".", "--unconfined"), "passed"),
    ],
)
def test_code_is_confined_in_a_workspace_too(kata, workspace, arguments, status):
    peek = f"    open({str(workspace / 'pytest.ini')!r})\n    while "
    write(workspace, {"kata/predict_tree.py": PREDICT_ONLY.replace("    while ", peek)})
    done = kata("check", *arguments, "--stage", "predict", "--json")
    assert json.loads(done.stdout)["stages"][0]["status"] == status


def test_where_nothing_confines_only_a_path_is_refused(workspace, monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    monkeypatch.chdir(write(workspace, {"kata/predict_tree.py": PREDICT_ONLY}))
    assert [main(["check", *path, "--stage=predict"]) for path in ([], ["."])] == [0, 2]


def test_no_unconfined_command_is_offered_for_code_at_a_path(kata, workspace):
    write(workspace, {"kata/predict_tree.py": PREDICT_ONLY.replace("] <= ", "] < ")})
    assert "pytest" in kata("check").stdout
    assert not re.search("pytest|paste|unconfined", kata("check", ".").stdout)
