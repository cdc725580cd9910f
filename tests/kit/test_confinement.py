"""The guards, tried only on files, processes and loopback servers that these tests set up."""

import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from forest_kata.course.paths import PACKAGE, SOLUTIONS, STAGE_TESTS
from forest_kata.learner.calls import Call
from forest_kata.learner.confinement import landlock, linux
from forest_kata.learner.confinement.rooms import CannotConfine, Confinement, confinement
from forest_kata.learner.confinement.selftest import GUARDS, prove_guards
from forest_kata.learner.limits import Limits
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.solution import assemble
from forest_kata.learner.source import Source
from handins import PREDICT_ONLY, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests Landlock and seccomp")

ATTEMPT = b"""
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
    "thread = threading.Thread(); thread.start(); thread.join()",
]


def attempts(rooms, lines, **names):
    with LearnerProcess(Limits(seconds=20), rooms) as process:
        process.load(assemble([Source("attempt.py", ATTEMPT)]))
        replies = process.run([Call("grow", {"code": line, "names": names}) for line in lines])
    return {line: r.value or r.accident.detail for line, r in zip(lines, replies, strict=True)}


@pytest.fixture
def targets(tmp_path):
    bait = write(tmp_path, {"bait": "private"}) / "bait"
    kit = [SOLUTIONS / "grow.py", STAGE_TESTS / "test_02_grow.py", PACKAGE / "judge" / "audit.py"]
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
    rooms = confinement([], Limits())
    rooms = replace(rooms, seal=replace(rooms.seal, landlock_abi=abi))
    expected = dict.fromkeys(FORBIDDEN, "refused") | dict.fromkeys(ALLOWED, "done")
    assert attempts(rooms, list(expected), **targets) == expected


def test_the_same_things_work_without_the_guards(targets):
    lines = sorted(FORBIDDEN, key=lambda line: "rename" in line)
    assert attempts(Confinement(), lines, **targets) == dict.fromkeys(lines, "done")


def test_variables_do_not_reach_the_code(monkeypatch):
    monkeypatch.setenv("KATA_TEST_SECRET", "1")
    line = "os.environ['KATA_TEST_SECRET']"
    assert attempts(confinement([], Limits()), [line])[line].startswith("KeyError")


def test_the_scratch_folder_cannot_fill_the_disk():
    line = "[open(str(n), 'wb').write(bytes(10**7)) for n in range(9)]; time.sleep(15)"
    assert "wrote over" in attempts(confinement([], Limits()), [line])[line]


def test_the_kit_is_hidden_even_among_the_libraries(tmp_path):
    write(tmp_path, {"numpy/a.py": "", "forest_kata/kit/a.py": ""})
    (tmp_path / "alias").symlink_to(tmp_path / "forest_kata")
    grants = dict(linux.read_grants(tmp_path, [tmp_path / "forest_kata"]))
    assert grants == {str(tmp_path): landlock.READ_DIR, str(tmp_path / "numpy"): landlock.READ}


def test_the_self_test_tells_guards_from_none():
    with LearnerProcess(make_room=confinement([], Limits())) as process:
        assert prove_guards(process, "it").in_force == tuple(GUARDS)
    with LearnerProcess() as process, pytest.raises(CannotConfine, match="reading your files"):
        prove_guards(process, "nothing")


def test_a_kernel_without_landlock_stops_with_the_choices(monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    with pytest.raises(CannotConfine, match="--unconfined"):
        confinement([], Limits())


@pytest.mark.parametrize(("flags", "status"), [((), "failed"), (("--unconfined",), "passed")])
def test_one_file_in_a_workspace_is_confined_too(kata, tmp_path, flags, status):
    peeks = f"{PREDICT_ONLY}open({str(tmp_path / 'kata/given.py')!r})"
    write(tmp_path, {"kata/given.py": "", "submissions/a.py": peeks})
    done = kata("check", "submissions", "--stage", "predict", "--json", *flags)
    assert json.loads(done.stdout)["stages"][0]["status"] == status
