"""Makes a folder for students: the kit without its solutions, under the instructor's rubric."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from importlib import metadata
from pathlib import Path
from string import Template
from typing import Any

from forest_kata.course.paths import HANDOUT_STUBS, KIT, PACKAGE, engine_files
from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import stub_text
from forest_kata.course.workspace import GIT_IGNORES, course_files
from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.grading.settings import Settings
from forest_kata.grading.setup import LIBRARIES
from forest_kata.publishing.notebook import NAME
from forest_kata.publishing.project import dependencies, pinned, project

_COPIED = ("LICENSE", "docs/learners.md", "docs/lab.md", "docs/confinement.md", "docs/notebook.md")
_FOR_DEVELOPERS = "# The rest is for working on the kit"
_NOT_COPIED = re.compile(rb"<img .*|!\[.*|\[([^]]*)\]\((?:instructors|benchmarks)\.md.*?\)")


def make_handout(folder: Path, settings: Settings, rubric: str, notebook: bytes | None) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise KataError(f"{folder} is not empty. Give the handout a new folder.")
    noxfile = (KIT / "noxfile.py").read_text(encoding="utf-8")
    in_notebook = (
        f"\n- **In a notebook instead:** work in `{NAME}`, and hand that in." if notebook else ""
    )
    texts = {
        "README.md": _template("README.md").substitute(rubric=rubric, notebook=in_notebook),
        "noxfile.py": noxfile.partition(_FOR_DEVELOPERS)[0].rstrip() + "\n",
        ".gitignore": GIT_IGNORES,
    }
    files = _course(settings) | {f"tools/{name}": content for name, content in _engine().items()}
    files |= {name: _NOT_COPIED.sub(rb"\1", (KIT / name).read_bytes()) for name in _COPIED}
    files |= {name: text.encode() for name, text in texts.items()}
    for name, content in (files | ({NAME: notebook} if notebook else {})).items():
        write_whole(folder / name, content)


def package_for_students(settings: Settings) -> dict[str, bytes]:
    """The same, laid out as an installed package."""
    return _engine() | {
        f"{PACKAGE.name}/kit/{name}": text for name, text in _course(settings).items()
    }


def _engine() -> dict[str, bytes]:
    files = {file.relative_to(PACKAGE): file.read_bytes() for file in engine_files()}
    files |= {HANDOUT_STUBS / f"{name}.py": stub_text(name).encode() for name in EXERCISES}
    return {f"{PACKAGE.name}/{name.as_posix()}": content for name, content in files.items()}


def _course(settings: Settings) -> dict[str, bytes]:
    files = {name.as_posix(): content for name, content in course_files().items()}
    return files | {"pyproject.toml": _pyproject(settings).encode()}


def _pyproject(settings: Settings) -> str:
    about = project()
    needs = [pinned(name) if name in LIBRARIES else need for name, need in dependencies().items()]
    pythons = [
        about["requires-python"],
        *(metadata.metadata(n)["Requires-Python"] for n in LIBRARIES),
    ]
    extras = {name: about["optional-dependencies"][name] for name in ("lab", "notebook")}
    return _template("pyproject.toml").substitute(
        version=about["version"],
        python=",".join(dict.fromkeys(pythons)),
        dependencies=json.dumps(needs, indent=4),
        extras="\n".join(_toml_lines(extras)),
        settings="\n".join(_toml_lines(settings.section)),
    )


def _toml_lines(section: dict[str, Any], above: str = "") -> Iterator[str]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _toml_lines(value, f"{key}.")
        else:
            yield f"{above}{key} = {value if isinstance(value, datetime) else json.dumps(value)}"


def _template(name: str) -> Template:
    return Template(Path(__file__).with_name(f"{name}.in").read_text(encoding="utf-8"))
