"""The wheel alone, with no clone beside it, gives a working kata."""

import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from forest_kata.course.paths import KIT
from variants import write_kata


def test_a_workspace_from_the_wheel(tmp_path):
    [wheel] = WheelBuilder(str(KIT)).build(directory=str(tmp_path), versions=["standard"])
    installed, workspace = tmp_path / "site", tmp_path / "ma kata é"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == [
        "forest_kata"
    ]

    def python(*arguments, cwd=workspace):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *arguments]
        options = {"env": environment, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, cwd=cwd, **options)

    kit = "-c", "import sys, forest_kata.cli as cli; sys.exit(cli.main())"
    assert "forest-kata init" in python(*kit, "check", cwd=tmp_path).stderr
    assert python(*kit, "init", workspace.name, cwd=tmp_path).returncode == 0
    assert "not started" in python(*kit, "check").stdout
    write_kata(workspace)
    assert python(*kit, "check").returncode == 0
    assert python("-m", "pytest").returncode == 0
