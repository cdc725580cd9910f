"""The little that is stored between runs. Progress is not: it is always derived from the code."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from forest_kata.course.paths import STATE
from forest_kata.files import FORMAT, write_whole


def state_folder(workspace: Path) -> Path:
    folder = workspace / STATE
    write_whole(folder / ".gitignore", b"*\n")
    return folder


def recall(workspace: Path, name: str) -> dict[str, Any]:
    """What was stored under a name. A damaged file counts as empty: it must not stop the kata."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads((workspace / STATE / f"{name}.json").read_bytes())[name])
    return {}


def store(workspace: Path, name: str, content: dict[str, Any]) -> None:
    stored = json.dumps({"format": FORMAT, name: content})
    write_whole(state_folder(workspace) / f"{name}.json", stored.encode())
