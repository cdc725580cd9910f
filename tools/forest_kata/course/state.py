"""The little that is stored between runs. Progress is not: it is always derived from the code."""

from pathlib import Path
from typing import Any

from forest_kata.course.paths import STATE
from forest_kata.files import read_stored, write_stored, write_whole


def state_folder(workspace: Path) -> Path:
    folder = workspace / STATE
    write_whole(folder / ".gitignore", b"*\n")
    return folder


def recall(workspace: Path, name: str) -> dict[str, Any]:
    return read_stored(workspace / STATE / f"{name}.json", name)


def store(workspace: Path, name: str, content: dict[str, Any]) -> None:
    write_stored(state_folder(workspace) / f"{name}.json", name, content)
