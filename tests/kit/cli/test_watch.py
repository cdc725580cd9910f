"""watch and dojo, through a real pseudo-terminal."""

import os
import sys
import time
from types import SimpleNamespace

import pexpect
import psutil
import pyte
import pytest

from forest_kata.cli.live.keyboard import windows_keyboard
from forest_kata.cli.live.saves import SMALL_BYTES, Saves
from forest_kata.cli.target import one_target
from forest_kata.course.paths import KIT
from forest_kata.course.stubs import solution_text
from handins import notebook, write
from variants import edited, write_kata

RIGHT = solution_text("predict_tree")
STRICT = edited("predict_tree", '<= tree["threshold"]', '<  tree["threshold"]')
LOOPS = "def predict_tree(tree, x):\n    open('looping', 'w').close()\n    while True: pass\n"


class Terminal:
    def __init__(self, workspace, *arguments):
        self.screen = pyte.Screen(80, 24)
        self.raw = ""
        self._stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            [str(KIT / "tools" / "checker.py"), *arguments],
            cwd=workspace,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"},
            encoding="utf-8",
        )

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            try:
                self.raw += (chunk := self.child.read_nonblocking(65536, timeout=0.05))
                self._stream.feed(chunk)
            except pexpect.TIMEOUT:
                pass

    def shows(self, *texts):
        self.until(lambda: all(text in self.text for text in texts))

    def end_with(self, key):
        """Press a key, and return what is printed once the terminal has been given back."""
        children = psutil.Process(self.child.pid).children()
        self.child.send(key)
        self.child.expect(pexpect.EOF)
        assert self.child.getecho()
        assert self.child.wait() == 0
        assert not any(child.is_running() for child in children)
        _, left_the_screen, after = self.child.before.rpartition("\x1b[?1049l")
        assert left_the_screen
        assert "Traceback" not in after
        return after


@pytest.fixture
def terminal(workspace):
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    opened = []
    yield lambda *arguments: opened.append(Terminal(workspace, *arguments)) or opened[-1]
    for one in opened:
        one.child.close(force=True)


def test_watching_a_learner_through_stage_one(terminal, workspace):
    path = workspace / "kata" / "predict_tree.py"
    watch = terminal()
    watch.shows("1 predict: not started")
    assert not watch.child.getecho()
    for step in ("1/3: Ask yourself", "2/3: The idea"):
        watch.child.send("h")
        watch.shows(step)
    watch.child.send("l")
    watch.shows("Hide some features")

    path.with_suffix(".swap").write_text(STRICT)
    path.with_suffix(".swap").replace(path)
    watch.shows("equal to the threshold is sent right", "more")
    watch.child.send("\x1b[B" * 9)
    watch.shows("Debug")

    stamp = path.stat()
    path.write_text(RIGHT)
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert path.stat().st_size == stamp.st_size
    watch.shows("You passed stage 1", "Stage 2: Grow a tree")
    assert watch.raw.index("You passed stage 1") < watch.raw.index("Stage 2: Grow a tree")
    assert "1 of 7 stages passed" in watch.end_with("q")


def test_a_save_cancels_a_run_that_loops(terminal, workspace, monkeypatch):
    (scratch := workspace / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))

    def is_looping():
        return any(scratch.glob("*/looping"))

    def stop_looping():
        for sign in scratch.glob("*/looping"):
            sign.unlink(missing_ok=True)

    write_kata(workspace, [], predict_tree=LOOPS)
    watch = terminal("watch")
    watch.until(is_looping)
    write_kata(workspace, ["predict_tree"])
    watch.shows("2 grow: not started")
    assert "still running" not in watch.raw

    stop_looping()
    write_kata(workspace, [], predict_tree=LOOPS)
    watch.until(is_looping)
    stop_looping()
    watch.child.send("r")
    watch.until(is_looping)
    assert "To carry on" in watch.end_with("\x03")


def test_a_dojo(terminal, workspace):
    (workspace / "kata" / "grow.py").write_text("# last week's work")
    dojo = terminal("dojo", "North,[b]East", "South", "--start", "vote", "--minutes", "60")
    dojo.shows("Driver: North   Navigator: [b]East", "code was supplied", "Save to recheck")
    dojo.child.send("n")
    dojo.shows("SWAP SEATS!", "Driver: [b]East   Navigator: South")
    for text, strip in [
        (edited("forest_predict", "in trees]", "in trees[:1]]"), "Runs x "),
        ("def forest_predict(:", "Runs x! "),
        (solution_text("forest_predict"), "Runs x!+ "),
    ]:
        write_kata(workspace, [], forest_predict=text)
        dojo.shows(strip)
    dojo.shows("max_features has no effect yet")
    summary = dojo.end_with("q")
    assert "1 red, 1 amber, 1 green" in summary
    assert "Only the first tree votes" in summary
    [backup] = workspace.glob(".forest-kata/backups/*/grow.py")
    assert backup.read_text() == "# last week's work"


def test_the_line_the_evidence_and_a_hint_fit_a_dojos_screen(terminal, workspace):
    write_kata(workspace, grow=edited("grow", "max(features, key", "min(features, key"))
    dojo = terminal("dojo", "North", "East")
    dojo.shows("kata/grow.py:", "Save to recheck")
    dojo.child.send("hhh")
    dojo.shows("Pseudocode", "min(features, key", "<- wrong", "Each feature's best", "Driver")

    write_kata(workspace)
    dojo.shows("Hands up", "Save to recheck")
    assert "won" not in dojo.raw
    dojo.child.send("v")
    dojo.shows("The forest won", "One tree", "Across: f1")


def test_watching_a_notebook(terminal, workspace):
    (path := workspace / "[mine].ipynb").write_text(notebook("!ls", STRICT))
    watch = terminal("watch", path.name)
    watch.shows("[mine].ipynb, cell 2, line")
    watch.child.send("h")
    watch.shows("Ask yourself")
    path.write_text(notebook(RIGHT))
    watch.shows("You passed stage 1")


def test_the_bell_ends_a_turn(terminal):
    dojo = terminal("dojo", "North", "East", "--minutes", "0.02")
    dojo.until(lambda: "\a" in dojo.raw and "Driver: East" in dojo.text)
    dojo.child.send("p")
    dojo.shows("PAUSED")
    assert "Dojo summary" in dojo.end_with("q")


def test_the_keyboard_on_windows(monkeypatch):
    """As in Microsoft's C runtime, a key's second half waits in one slot that kbhit cannot see."""
    up, down, page_down = "\x00H", "\xe0P", "\x00Q"
    pressed, slot = ["H", up, down, page_down, "à", "H", "q", "à"], []

    def getwch():
        if slot:
            return slot.pop()
        first, *slot[:] = pressed.pop(0)
        return first

    def ungetwch(key):
        if slot:
            raise OSError
        slot.append(key)

    console = SimpleNamespace(kbhit=lambda: bool(pressed), getwch=getwch, ungetwch=ungetwch)
    monkeypatch.setitem(sys.modules, "msvcrt", console)
    with windows_keyboard() as read:
        assert [key for key in read(0) if key.isascii()] == ["h", "up", "down", "h", "q"]
        assert read(0) == []


def test_a_save_is_seen_in_a_folder_within_and_in_a_large_notebook(tmp_path):
    write(tmp_path, {"src/mine.py": RIGHT, "big.ipynb": notebook("#" * SMALL_BYTES)})
    saves = Saves(tmp_path, one_target(tmp_path).solution)
    write(tmp_path, {"src/mine.py": RIGHT + "#", "big.ipynb": notebook("#" * 2 * SMALL_BYTES)})
    assert saves.changed() == {"mine", "big"}
    assert saves.changed() == set()


@pytest.mark.parametrize("file", ["wrapper/inner/mine.py", "MINE.PY"])
def test_a_save_is_seen_wherever_the_code_was_found(tmp_path, file):
    saves = Saves(write(tmp_path, {file: RIGHT}), one_target(tmp_path).solution)
    write(tmp_path, {file: RIGHT + "#"})
    assert len(saves.changed()) == 1


def test_a_file_that_is_half_saved_is_waited_for(tmp_path, monkeypatch):
    saves = Saves(write(tmp_path, {"mine.py": RIGHT}), one_target(tmp_path).solution)
    write(tmp_path, {"mine.py": ""})
    monkeypatch.setattr(time, "sleep", lambda _: write(tmp_path, {"mine.py": RIGHT}))
    assert saves.changed() == set()
