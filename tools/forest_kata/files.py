"""Writes files so that a kill, a full disk or a second terminal never leaves half of one."""

import os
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
        draft.replace(path)
    except OSError as error:
        raise OSError(f"{path} could not be written: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
