"""Builds a notebook or a zip, as bytes."""

import io
import json
from collections.abc import Iterable, Mapping
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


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
