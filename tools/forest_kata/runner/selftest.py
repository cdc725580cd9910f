"""Finds out what a sandbox really stops, by trying each forbidden thing inside it."""

import os
import socket
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from forest_kata.course.paths import ORIGINALS, PACKAGE
from forest_kata.errors import KataError
from forest_kata.runner.calls import Call, Limits
from forest_kata.runner.client import Worker
from forest_kata.runner.sandbox import GUARDS, CannotConfine, Sandbox, system_sandbox
from forest_kata.runner.sandbox.scratch import make_scratch, remove_scratch
from forest_kata.runner.solution import Solution
from forest_kata.runner.source import Source

_ESSENTIAL = ("reading", "writing")
_LIMITS = Limits(seconds=200)  # a slow machine must not be taken for a broken guard


def choose_sandbox(
    private: Sequence[Path], megabytes: int, unconfined: bool = False, required: bool = True
) -> Sandbox:
    """Confinement wherever it works. Where it does not, and is `required`, CannotConfine."""
    try:
        return Sandbox() if unconfined else tested(system_sandbox(private, megabytes))
    except CannotConfine:
        if required:
            raise
        return Sandbox()


def tested(sandbox: Sandbox) -> Sandbox:
    """The sandbox, with the guards that hold. Raises CannotConfine unless files are safe."""
    try:
        with closing(Worker(sandbox, _LIMITS)) as worker:
            breaches = _probe(worker, make_scratch())
    except KataError as error:
        raise CannotConfine(f"{sandbox.mechanism} did not work ({error})") from None
    if failed := [GUARDS[guard] for guard in _ESSENTIAL if breaches[guard]]:
        raise CannotConfine(f"the self-test was not stopped from {' or '.join(failed)}")
    return replace(sandbox, in_force=tuple(guard for guard in GUARDS if not breaches[guard]))


def _probe(worker: Worker, folder: Path) -> dict[str, bool]:
    probe = PACKAGE / "runner" / "sandbox" / "probe.py"
    source = Source(probe.name, probe.read_text(encoding="utf-8"))
    worker.load(Solution({"probe": source}, {"breaches": "probe"}))
    try:
        (folder / "bait").write_bytes(b"private")
        with socket.create_server(("127.0.0.1", 0)) as server:
            arguments = {
                "bait": str(folder / "bait"),
                "reference": str(ORIGINALS / "grow.py"),
                "variable": "PATH",
                "port": server.getsockname()[1],
                "checker": os.getpid(),
            }
            [reply] = worker.run([Call("breaches", arguments)])
    finally:
        remove_scratch(folder)
    if reply.crash:
        raise KataError(reply.crash.detail)
    return dict(reply.value)
