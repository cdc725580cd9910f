import gc
import os
import subprocess
import sys

import pytest

from forest_kata.course.paths import KIT
from forest_kata.course.workspace import create
from variants import unconfined

# Windows would write to a pipe in its code page. Files keep that default, so that slips show.
os.environ["PYTHONIOENCODING"] = "utf-8"
# As in the command itself, which is a tenth quicker for them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(20_000)


@pytest.fixture
def kata(tmp_path):
    """Runs the command line as a user would, by default in an empty folder."""

    def run(*arguments, cwd=tmp_path, **options):
        command = [sys.executable, str(KIT / "tools" / "checker.py"), *map(str, arguments)]
        command += unconfined(arguments)
        options = {"input": "", "encoding": "utf-8", "timeout": 300} | options
        return subprocess.run(command, cwd=cwd, capture_output=True, check=False, **options)

    return run


@pytest.fixture
def workspace(tmp_path):
    """A new workspace in the folder where `kata` runs."""
    create(tmp_path)
    return tmp_path
