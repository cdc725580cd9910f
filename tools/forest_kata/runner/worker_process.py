"""The worker's own process: reads requests from the checker and answers them."""

import builtins
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from itertools import zip_longest
from typing import IO, NoReturn

from forest_kata.course.paths import GIVEN
from forest_kata.course.stages import HELPERS
from forest_kata.runner import wire
from forest_kata.runner.calls import Call, Crash, Reply
from forest_kata.runner.console import NoInput, Printed, refusing
from forest_kata.runner.executor import Executor
from forest_kata.runner.outline import outline
from forest_kata.runner.solution import Solution

FLUSH_SECONDS = 0.02  # waking the checker for every answer would cost more than most calls do
LISTEN_SECONDS = 0.05


class _Server:
    def __init__(self, requests: BufferedReader, replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._reading = threading.Lock()  # even a peek would disturb the other thread's read
        self._executor = Executor(catch=(BaseException,))
        self._printed = Printed()
        self._call: Call | None = None

    def serve(self) -> NoReturn:
        threading.Thread(target=self._end_on_hang_up, daemon=True).start()
        while request := self._next_request():
            if isinstance(request, Solution):
                self._take_over_console()
                self._executor.load(request)
            else:
                self._answer(request)
                self._replies.flush()
        _end()

    def _next_request(self) -> Solution | list[Call] | None:
        with self._reading:
            return pickle.load(self._requests) if self._requests.peek() else None

    def _is_connected(self) -> bool:
        """Waits for the next request, and leaves it to be read."""
        with self._reading:
            return bool(self._requests.peek())

    def _answer(self, calls: list[Call]) -> None:
        flushed = time.monotonic()
        for self._call, following in zip_longest(calls, calls[1:]):
            self._send(reply := self._executor.answer(self._call), following is self._call)
            if reply.ends_batch(self._call):
                return
            if time.monotonic() > flushed + FLUSH_SECONDS:
                self._replies.flush()
                flushed = time.monotonic()

    def _take_over_console(self) -> None:
        sys.stdin = NoInput()
        self._printed = Printed()
        sys.stdout = sys.stderr = self._printed.stream

    def _end_on_hang_up(self) -> NoReturn:
        """Say where the learner's code is stuck, if the checker gives up on it or dies."""
        try:
            while self._is_connected():
                time.sleep(LISTEN_SECONDS)
            running = sys._current_frames()[threading.main_thread().ident or 0]
            frames = self._executor.own_frames(reversed(list(traceback.walk_stack(running))))
            self._send(Reply(crash=Crash("time", frames=frames)))
            self._replies.flush()
        finally:
            _end()

    def _send(self, reply: Reply, repeated: bool = False) -> None:
        assert self._call is not None
        if printed := self._printed.take():
            reply = replace(reply, printed=printed)
        self._replies.write(wire.encode(reply, self._call, repeated))


def _end() -> NoReturn:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(0, signal.SIGKILL)
    os._exit(1)


def prepare() -> None:
    """Do once, before any fork, what every worker would have to."""
    text = GIVEN.read_text(encoding="utf-8")
    outline(text, str(GIVEN)).needed(HELPERS)


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Keep the pipes to ourselves: whatever the learner's code writes to 1 or 2 goes nowhere.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", 65536)
    seal = pickle.load(requests)
    nowhere = os.open(os.devnull, os.O_RDWR)
    if seal is not None:
        seal()
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    builtins.input = refusing("input")
    sys.breakpointhook = refusing("breakpoint")
    gc.freeze()  # it was off during the imports, whose objects all live for ever
    gc.set_threshold(20_000)
    gc.enable()
    replies.write(b"%d\n" % os.getpid())
    replies.flush()
    _Server(requests, replies).serve()
