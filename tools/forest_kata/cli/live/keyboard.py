"""Reads single keys without waiting for Enter, and puts the terminal back afterwards."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module

type ReadKeys = Callable[[float], list[str]]
"""Waits up to some seconds, and returns the keys that were pressed."""
_NAMES = {
    "\x1b[A": "up",
    "\x1bOA": "up",
    "\x1b[B": "down",
    "\x1bOB": "down",
    "\xe0H": "up",
    "\xe0P": "down",
    "\x04": "q",
}
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|\xe0.|.", re.DOTALL)


def keyboard() -> AbstractContextManager[ReadKeys]:
    return windows_keyboard() if os.name == "nt" else _posix_keyboard()


def _keys(typed: str) -> list[str]:
    return [_NAMES.get(key, key.lower()) for key in _KEY.findall(typed)]


@contextmanager
def windows_keyboard() -> Iterator[ReadKeys]:
    msvcrt = import_module("msvcrt")

    def read(seconds: float) -> list[str]:
        time.sleep(seconds)
        typed = ""
        while msvcrt.kbhit():
            if (key := msvcrt.getwch()) in "\x00\xe0":
                # A special key's code now waits where kbhit cannot see it, but "\xe0" is also à.
                # Pushing back fails if a code waits, and otherwise keeps getwch from blocking.
                with suppress(OSError):
                    msvcrt.ungetwch("?")
                key = "\xe0" + msvcrt.getwch()
            typed += key
        return _keys(typed)

    yield read


@contextmanager
def _posix_keyboard() -> Iterator[ReadKeys]:
    import select
    import termios
    import tty

    terminal = sys.stdin.fileno()

    def read(seconds: float) -> list[str]:
        if not select.select([terminal], [], [], seconds)[0]:
            return []
        return _keys(os.read(terminal, 256).decode("ascii", errors="ignore") or "q")

    before = termios.tcgetattr(terminal)
    tty.setcbreak(terminal)
    try:
        yield read
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
