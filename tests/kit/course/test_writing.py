"""A write that fails halfway leaves the old file, or none."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX's size limits and renames")


def on_a_full_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def test_init_leaves_no_half_of_a_file(kata, tmp_path):
    assert kata("init", ".", preexec_fn=on_a_full_disk).returncode == 2
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert "Kept" not in kata("init", ".").stdout


def test_the_old_autograder_survives(kata, tmp_path):
    kata("gradescope")
    before = (tmp_path / "autograder.zip").read_bytes()
    done = kata("gradescope", "--seed", "2", preexec_fn=on_a_full_disk)
    assert "autograder.zip could not be written" in done.stderr
    assert (tmp_path / "autograder.zip").read_bytes() == before


def test_two_terminals_can_store_at_once(tmp_path):
    script = (
        "from pathlib import Path; from forest_kata.course.state import recall, store\n"
        "for n in range(300): store(Path(), 'hints', {'a': n}); assert recall(Path(), 'hints')"
    )
    both = [subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) for _ in range(2)]
    assert [one.wait() for one in both] == [0, 0]
