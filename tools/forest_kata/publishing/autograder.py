"""Builds the zip that Gradescope runs: this very kit, its settings, and two scripts."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from forest_kata.course.paths import (
    GIVEN,
    KIT,
    PACKAGE,
    SOLUTIONS,
    STAGE_TESTS,
    engine_files,
    kit_files,
)
from forest_kata.files import write_whole
from forest_kata.formats import zipped
from forest_kata.grading.settings import Settings
from forest_kata.publishing.project import dependencies, pinned

_SETUP = """#!/usr/bin/env bash
# The image's own python3 is too old and must be left alone, so uv finds or fetches another.
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install --quiet --target installer uv
installer/bin/uv venv --no-project --python {python} venv
installer/bin/uv pip install --python venv --compile-bytecode --requirement requirements.txt
venv/bin/python -m compileall -q forest_kata
"""
_RUN = """#!/usr/bin/env bash
cd "$(dirname "$0")"
[ -d source ] || cd ..
exec source/venv/bin/python source/checker.py gradescope --run . {options}
"""
_CHECKER = "from forest_kata.cli import main\n\nraise SystemExit(main())\n"


def build_autograder(file: Path, settings: Settings, options: Sequence[str]) -> None:
    """`options` are those of the `gradescope` command that it will run."""
    write_whole(file, zipped(dict(_members(settings, options))))


def _members(settings: Settings, options: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    yield "requirements.txt", "".join(f"{pinned(name)}\n" for name in dependencies()).encode()
    yield "setup.sh", _SETUP.format(python=f"3.{sys.version_info.minor}").encode()
    yield "run_autograder", _RUN.format(options=" ".join(options)).encode()
    yield "checker.py", _CHECKER.encode()
    yield "pyproject.toml", settings.file.read_bytes() if settings.file else b"[tool.forest-kata]\n"
    for file in engine_files():
        yield file.relative_to(PACKAGE.parent).as_posix(), file.read_bytes()
    for file in (GIVEN, *kit_files(SOLUTIONS), *kit_files(STAGE_TESTS)):
        yield f"{PACKAGE.name}/kit/{file.relative_to(KIT).as_posix()}", file.read_bytes()
