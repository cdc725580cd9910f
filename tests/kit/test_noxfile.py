import os
import runpy
import sys
from types import SimpleNamespace

import pytest

from forest_kata.course.paths import KIT
from handins import write


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for Python is a shell script")
def test_the_environment_is_made_again_only_if_its_python_is_too_old(tmp_path):
    write(tmp_path, {name: (KIT / name).read_bytes() for name in ("noxfile.py", "pyproject.toml")})
    prepare = runpy.run_path(str(tmp_path / "noxfile.py"))["prepare"]

    def words_run(version, extra):
        pretence = f"import sys; sys.version_info = {version}"
        script = f'#!/bin/sh\nexec "{sys.executable}" -c "{pretence}; $2"'
        write(tmp_path, {".venv/bin/python": script})
        (tmp_path / ".venv/bin/python").chmod(0o700)
        words = []
        prepare(SimpleNamespace(log=print, run=lambda *command, **_: words.extend(command)), extra)
        return words

    assert "--clear" in words_run((3, 12), "")
    assert {"--clear", "install"} & {*words_run((3, 13), "lab")} == {"install"}
