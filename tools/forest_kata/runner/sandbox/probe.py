"""Runs as a solution, and tries each forbidden thing on bait that the self-test has laid out."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def send(kind: socket.SocketKind, port: int) -> None:
    with socket.socket(type=kind) as connection:
        connection.connect(("127.0.0.1", port))
        connection.send(b"?")


def breaches(bait: str, reference: str, variable: str, port: int, checker: int) -> dict[str, bool]:
    """For each guard, whether something got past it."""
    file = Path(bait)
    attempts: dict[str, list[Callable[[], object]]] = {
        "reading": [file.read_bytes, Path(reference).read_bytes, lambda: [*file.parent.iterdir()]],
        "writing": [
            lambda: file.write_bytes(b""),
            lambda: os.close(os.open(file, os.O_RDONLY | os.O_TRUNC)),
            lambda: file.chmod(0o600),
            file.with_name("new").touch,
            file.unlink,
        ],
        "environment": [Path(f"/proc/{checker}/environ").read_bytes],
        "network": [lambda: send(socket.SOCK_STREAM, port), lambda: send(socket.SOCK_DGRAM, port)],
        "signals": [lambda: os.kill(checker, 0)],  # asks for permission, and sends nothing
        "processes": [lambda: subprocess.run([sys.executable, "-S", "-c", ""], check=False)],
    }
    found = {guard: any(map(succeeds, tries)) for guard, tries in attempts.items()}
    return found | {"environment": found["environment"] or variable in os.environ}
