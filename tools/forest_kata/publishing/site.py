"""Builds the notebook into a JupyterLite site that holds all it needs, and no solutions."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.formats import zipped
from forest_kata.grading.settings import Settings
from forest_kata.publishing.handout import package_for_students
from forest_kata.publishing.notebook import NAME, notebook_file
from forest_kata.publishing.project import dependencies, pinned

# These three go together, and with the version of the kernel in pyproject.toml.
_RUNTIME, _PYTHON, _PLATFORM = "pyodide@314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
_NOT_IN_A_BROWSER = ("psutil", "pyyaml", "pytest-timeout")
_FOR_THE_KERNEL = ("micropip", "comm", "jedi", "ipython<9.13")  # later ones need psutil
_KIT = "forest_kata-kit.zip"
_EDITOR = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    "@jupyterlab/notebook-extension:tracker": {
        "codeCellConfig": {"lineNumbers": True},
        "windowingMode": "none",
    },
}


def is_site(folder: Path) -> bool:
    return (folder / "static" / "pyodide" / _KIT).is_file()


def build_site(folder: Path, settings: Settings) -> None:
    if folder.exists() and not is_site(folder) and (folder.is_file() or any(folder.iterdir())):
        raise KataError(f"{folder} is not empty, and is not the kata's site. Give another folder.")
    if not (npm := shutil.which("npm")):
        raise KataError("This needs npm, to fetch Python for the browser. It comes with Node.js.")
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise KataError("This needs JupyterLite. Use nox -s site, or install forest-kata[site].")
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        runtime = source / "static" / "pyodide"
        _run(scratch, npm, "pack", _RUNTIME)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
        shutil.copytree(
            Path(scratch, "package"),
            runtime,
            ignore=shutil.ignore_patterns("*.html", "*.map", "*.ts"),
        )
        target = f"--platform={_PLATFORM}", f"--python-version={_PYTHON}", "--only-binary=:all:"
        needs = [name for name in dependencies() if name not in _NOT_IN_A_BROWSER]
        needs += pinned("hypothesis"), *_FOR_THE_KERNEL
        _run(runtime, sys.executable, "-m", "pip", "download", *target, *needs)
        write_whole(runtime / _KIT, zipped(package_for_students(settings)))
        write_whole(source / "files" / NAME, notebook_file(kernel="python"))
        _write_json(source / "overrides.json", _EDITOR)
        _write_json(source / "jupyter-lite.json", _configuration(_list_packages(runtime)))
        apps = "--apps=notebooks", "--apps=tree", "--no-sourcemaps", "--no-unused-shared-packages"
        build = "-m", "jupyterlite_core", "build", f"--output-dir={built}"
        _run(source, sys.executable, *build, *apps)
        shutil.copytree(built, folder, dirs_exist_ok=True)


def _list_packages(runtime: Path) -> list[str]:
    """Make Pyodide's index list just the files beside it, so that nothing comes from outside."""
    index = runtime / "pyodide-lock.json"
    packages = {}
    for file in (*runtime.glob("*.whl"), runtime / _KIT):
        name, version, *_ = file.stem.split("-")
        packages[name := name.lower().replace("_", "-")] = {
            "name": name,
            "version": version,
            "file_name": file.name,
            "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "depends": [],
            "imports": [],
        }
    _write_json(index, json.loads(index.read_bytes()) | {"packages": packages})
    return sorted(packages)


def _configuration(packages: list[str]) -> dict[str, object]:
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": packages}}
    return {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {
            "appName": "Forest Kata",
            "appUrl": f"./notebooks/index.html?path={NAME}&",  # it appends /index.html
            "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        },
    }


def _write_json(file: Path, content: object) -> None:
    write_whole(file, json.dumps(content).encode())


def _run(folder: Path | str, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise KataError(
            f"The site was not built. This failed: {' '.join(command)}\n{done.stderr[-1500:]}"
        )
