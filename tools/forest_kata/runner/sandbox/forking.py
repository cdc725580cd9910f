"""Forks processes from one that has already imported NumPy, which spares each a slow start.

The template never sees a solution. It is not multiprocessing's fork server, because that one
would hand the checker's environment variables on to every student.
"""

import atexit
import json
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from forest_kata.errors import KataError

_MAX_MESSAGE = 65536


class Template:
    """The process that workers are forked from. It ends with the checker, even a killed one."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self, environment: Mapping[str, str]) -> None:
        with self._lock:
            if self._running is None or self._running[0].poll() is not None:
                ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with theirs:
                    process = subprocess.Popen(
                        self._command,
                        stdin=theirs.fileno(),
                        stdout=subprocess.DEVNULL,
                        env=environment,
                        cwd=os.sep,
                        start_new_session=True,
                    )
                self._running = process, ours
                atexit.register(process.wait)
                atexit.register(process.kill)  # the last to be registered runs first

    def ask(self, request: object, pipes: Sequence[int] = ()) -> int:
        assert self._running is not None
        with self._lock:
            socket.send_fds(self._running[1], [json.dumps(request).encode()], pipes)
            try:
                return int(self._running[1].recv(_MAX_MESSAGE))
            except ValueError:
                raise KataError("The process that starts workers has ended.") from None
            except KeyboardInterrupt:
                self._running[1].recv(_MAX_MESSAGE)  # or it would answer the next request
                raise


class Forked:
    """The part of subprocess.Popen that we use."""

    def __init__(self, template: Template, environment: Mapping[str, str], folder: Path) -> None:
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            self.pid = template.ask([environment, str(folder)], [its_input, its_output])
        finally:
            os.close(its_input)
            os.close(its_output)
        self._template = template
        self.returncode: int | None = None

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self, timeout: float | None = None) -> int:
        """We wait only for a process that has ended or must, so this makes sure that it has."""
        if self.returncode is None:
            self.kill()
            self.returncode = self._template.ask(self.pid)
        return self.returncode


def main() -> NoReturn:
    """In the template: a request with pipes asks for a fork, and any other for an exit status."""
    from forest_kata.runner import worker_process

    worker_process.prepare()
    channel = socket.socket(fileno=0)
    while True:
        message, pipes, _, _ = socket.recv_fds(channel, _MAX_MESSAGE, 2)
        if not message:
            os._exit(0)
        if not pipes:
            answer = os.waitstatus_to_exitcode(os.waitpid(int(message), 0)[1])
        elif not (answer := os.fork()):
            environment, folder = json.loads(message)
            channel.detach()
            os.setsid()
            os.chdir(folder)
            os.environ.update(environment)
            for descriptor, pipe in enumerate([*pipes, pipes[1]]):
                os.dup2(pipe, descriptor)
            for pipe in pipes:
                os.close(pipe)
            worker_process.main()
        for pipe in pipes:
            os.close(pipe)
        channel.send(b"%d" % answer)
