"""Makes students' files for the tests of grading."""

import csv
import io
import json
import zipfile

from forest_kata.course.stubs import solution_text, stub_text

CORE_FILES = ("predict_tree", "grow", "forest_predict")
THREE_FILES = {f"{name}.py": solution_text(name) for name in CORE_FILES}
STUBS = {f"{name}.py": stub_text(name) for name in CORE_FILES}
RIGHT = "\n".join(THREE_FILES.values())
TIE_BUG = ("max(features, key", "max(reversed(features), key")
PREDICT_ONLY = THREE_FILES["predict_tree.py"]


def changed(*edits):
    code = RIGHT
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    return code


def notebook(*cells):
    common = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [common | {"source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def gradebook(out):
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def notebook_cell(text):
    """An exercise's file without its imports."""
    return text[text.index("def ") :]
