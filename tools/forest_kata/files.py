"""Writes the kit's files, so that a kill or a full disk never leaves half of one."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

FORMAT = 1
"""Of every stored file, and of all printed JSON."""


def digest(content: bytes, length: int = 32) -> str:
    return hashlib.sha256(content).hexdigest()[:length]


def write_stored(path: Path, key: str, content: Mapping[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, key: content}).encode())


def read_stored(path: Path, key: str) -> dict[str, Any]:
    """A file that is missing or damaged counts as empty: nothing in one is worth stopping for."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads(path.read_bytes())[key])
    return {}


def write_whole(path: Path, content: bytes) -> None:
    """Afterwards the file holds all of `content`, or else what it held before."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".forest-kata-{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        for _ in range(10):  # Windows refuses while `watch` or a virus scanner is reading the file
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.02)
        draft.replace(path)
    except OSError as error:
        in_use = isinstance(error, PermissionError) and path.exists()
        advice = " If it is open in Excel or another program, close it." if in_use else ""
        raise OSError(f"{path} could not be written: {error.strerror}.{advice}") from error
    finally:
        draft.unlink(missing_ok=True)
