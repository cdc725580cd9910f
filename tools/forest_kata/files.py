"""Writes files so that a kill, a full disk or a second terminal never leaves half of one."""

import os
import time
from contextlib import suppress
from pathlib import Path

FORMAT = 1
"""Of every stored file, and of all printed JSON."""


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
