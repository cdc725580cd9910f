import gc
import io
import os
import subprocess
import sys
from contextlib import chdir
from unittest.mock import patch

import pytest

from forest_kata.cli import main
from forest_kata.course.paths import KIT
from forest_kata.course.workspace import create
from variants import unconfined

# Windows would write to a pipe in its code page. Files keep that default, so that slips show.
os.environ["PYTHONIOENCODING"] = "utf-8"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles a handout anew
# As the command itself sets them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(20_000)


@pytest.fixture
def kata(tmp_path, capsys, monkeypatch):
    """Runs the command line, by default in an empty folder.

    Starting Python would double most tests' time, so it takes an option of `subprocess.run`, such
    as `input`, to get a process of its own.
    """
    script = KIT / "tools" / "checker.py"
    monkeypatch.setattr("forest_kata.ui.commands._SCRIPT", script)
    monkeypatch.setattr("forest_kata.cli.check_class.core_count", lambda: 1)

    def run(*arguments, cwd=tmp_path, **options):
        words = [*map(str, arguments), *unconfined(arguments)]
        if options:
            options = {"input": "", "encoding": "utf-8", "timeout": 300} | options
            command = [sys.executable, script, *words]
            return subprocess.run(command, cwd=cwd, capture_output=True, check=False, **options)
        with chdir(cwd), patch("sys.stdin", io.TextIOWrapper(io.BytesIO())):
            try:
                status = main(words)
            except SystemExit as stop:  # from argparse
                status = stop.code
        return subprocess.CompletedProcess(words, status, *capsys.readouterr())

    return run


@pytest.fixture
def workspace(tmp_path):
    """A new workspace in the folder where `kata` runs."""
    create(tmp_path)
    return tmp_path
