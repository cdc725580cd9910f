"""Finds out what the guards really stop, by trying them in the process that they guard."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from forest_kata.course.paths import SOLUTIONS
from forest_kata.errors import KataError
from forest_kata.learner.calls import Call
from forest_kata.learner.confinement.rooms import CannotConfine
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.solution import Solution
from forest_kata.learner.source import Source

GUARDS = {
    "reading": "reading your files",
    "writing": "changing your files",
    "environment": "reading your environment variables",
    "network": "using the network",
    "signals": "signalling other processes",
    "processes": "starting processes",
}
_ESSENTIAL = ("reading", "writing")
_EFFORT = 100.0  # a strict time limit must not be taken for a broken guard


@dataclass(frozen=True)
class Guards:
    mechanism: str = "none"
    in_force: tuple[str, ...] = ()

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(guard for guard in GUARDS if guard not in self.in_force)


def prove_guards(process: LearnerProcess, mechanism: str) -> Guards:
    """Raise CannotConfine unless files are safe from this process."""
    probe = Source.read(Path(__file__).with_name("probe.py"))
    process.load(Solution({"probe": probe}, {"grow": "probe"}))
    with TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        bait = Path(folder, "bait")
        bait.write_bytes(b"private")
        arguments = {
            "bait": str(bait),
            "reference": str(SOLUTIONS / "grow.py"),
            "variable": "PATH",
            "port": server.getsockname()[1],
            "judge": os.getpid(),
        }
        try:
            [reply] = process.run([Call("grow", arguments, effort=_EFFORT)])
        except KataError as error:
            raise CannotConfine(f"{mechanism} did not start ({error})") from None
    if reply.accident:
        raise CannotConfine(f"the self-test failed ({reply.accident.detail})")
    guards = Guards(mechanism, tuple(guard for guard in GUARDS if not reply.value[guard]))
    if failed := [GUARDS[guard] for guard in _ESSENTIAL if guard in guards.missing]:
        raise CannotConfine(f"{mechanism} did not stop the self-test from {' or '.join(failed)}")
    return guards
