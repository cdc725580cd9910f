"""Makes a folder for students: the kit without its solutions, under the instructor's rubric."""

import json
import tomllib
from collections.abc import Iterator
from datetime import datetime
from importlib import metadata
from pathlib import Path
from string import Template
from typing import Any

from forest_kata.course.paths import HANDOUT_STUBS, KIT, PACKAGE
from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import stub_text
from forest_kata.course.workspace import course_files
from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.grading.settings import Settings
from forest_kata.grading.setup import LIBRARIES, engine_files

_DOCS = ("learners.md", "lab.md", "confinement.md")
_FOR_DEVELOPERS = "# The rest is for working on the kit"
_IGNORED = ".venv/\n.forest-kata/\n.hypothesis/\n.pytest_cache/\n__pycache__/\n"


def make_handout(folder: Path, settings: Settings, rubric: str) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise KataError(f"{folder} is not empty. Give the handout a new folder.")
    engine = Path("tools", PACKAGE.name)
    files = course_files()
    files |= {Path("docs", name): (KIT / "docs" / name).read_bytes() for name in _DOCS}
    files |= {engine / file.relative_to(PACKAGE): file.read_bytes() for file in engine_files()}
    noxfile = (KIT / "noxfile.py").read_text(encoding="utf-8")
    texts = {
        **{engine / HANDOUT_STUBS / f"{name}.py": stub_text(name) for name in EXERCISES},
        Path("README.md"): _template("README.md").substitute(rubric=rubric),
        Path("pyproject.toml"): _pyproject(settings),
        Path("noxfile.py"): noxfile.partition(_FOR_DEVELOPERS)[0].rstrip() + "\n",
        Path(".gitignore"): _IGNORED,
        Path("LICENSE"): (KIT / "LICENSE").read_text(encoding="utf-8"),
    }
    for name, content in (files | {name: text.encode() for name, text in texts.items()}).items():
        write_whole(folder / name, content)


def _pyproject(settings: Settings) -> str:
    project = tomllib.loads((KIT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # Under another version of these, one seed gives other cases.
    pins = {name: f"{name}=={metadata.version(name)}" for name in LIBRARIES}
    needs = [pins.get(need.partition(">")[0], need) for need in project["dependencies"]]
    pythons = [project["requires-python"], *(metadata.metadata(n)["Requires-Python"] for n in pins)]
    return _template("pyproject.toml").substitute(
        version=project["version"],
        python=",".join(dict.fromkeys(pythons)),
        dependencies=json.dumps(needs, indent=4),
        lab=json.dumps(project["optional-dependencies"]["lab"]),
        settings="\n".join(_toml_lines(settings.section)),
    )


def _toml_lines(section: dict[str, Any], above: str = "") -> Iterator[str]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _toml_lines(value, f"{key}.")
        else:
            yield f"{above}{key} = {value if isinstance(value, datetime) else json.dumps(value)}"


def _template(name: str) -> Template:
    return Template((PACKAGE / "course" / "handout" / f"{name}.in").read_text(encoding="utf-8"))
