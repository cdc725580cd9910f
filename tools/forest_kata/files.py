"""Writes the kit's files, so that a kill or a full disk never leaves half of one."""

import io
import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

FORMAT = 1
"""Of every stored file, and of all printed JSON."""


def write_stored(path: Path, key: str, content: Mapping[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, key: content}).encode())


def read_stored(path: Path, key: str) -> dict[str, Any]:
    """A file that is missing or damaged counts as empty: nothing in one is worth stopping for."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads(path.read_bytes())[key])
    return {}


def notebook_of(cells: Iterable[tuple[str, str]], kernel: str = "python3") -> bytes:
    """Each cell is "code" or "markdown", and its text."""
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
    written = [
        {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(True)}
        | (unrun if kind == "code" else {})
        for number, (kind, text) in enumerate(cells, start=1)
    ]
    about = {"kernelspec": {"name": kernel, "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": written, "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Undated, so that the same files give the same zip. Scripts can be run."""
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts wherever the zip was built
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return data.getvalue()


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
