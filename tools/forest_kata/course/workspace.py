"""Makes workspaces and rewrites exercise files, without ever losing what was there."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from forest_kata.course.paths import KIT, LESSON
from forest_kata.course.stages import EXERCISES, STAGES
from forest_kata.course.state import state_folder
from forest_kata.course.stubs import stub_text
from forest_kata.files import write_whole

GIT_IGNORES = "__pycache__/\n.hypothesis/\n.venv/\n"
_SETTINGS = {"pytest.ini": "[pytest]\ntestpaths = tests/stages\n", ".gitignore": GIT_IGNORES}


def course_files() -> dict[Path, bytes]:
    """The exercises as stubs, their stages, and the lesson."""
    copied = [KIT / name for name in ("kata/given.py", "kata/kata.py", "tests/conftest.py", LESSON)]
    copied += [stage.tests for stage in STAGES.values()]
    files = {path.relative_to(KIT): path.read_bytes() for path in copied}
    return files | {Path("kata", f"{name}.py"): stub_text(name).encode() for name in EXERCISES}


def create(workspace: Path) -> list[Path]:
    """Write the files that are missing. Return those that differ from ours and were kept."""
    files = course_files() | {Path(name): text.encode() for name, text in _SETTINGS.items()}
    kept = []
    for name, content in files.items():
        if not (workspace / name).exists():
            write_whole(workspace / name, content)
        elif (workspace / name).read_bytes() != content:
            kept.append(name)
    return kept


def rewrite(workspace: Path, texts: Mapping[str, str]) -> Path | None:
    """Replace exercises. Return the new folder that holds the old files, if any were different."""
    paths = {workspace / "kata" / f"{name}.py": text.encode() for name, text in texts.items()}
    at_risk = [path for path, new in paths.items() if path.exists() and path.read_bytes() != new]
    backup = None
    for path in at_risk:
        backup = backup or _new_backup_folder(workspace)
        write_whole(backup / path.name, path.read_bytes())
    for path, content in paths.items():
        write_whole(path, content)
    return backup


def _new_backup_folder(workspace: Path) -> Path:
    stem = state_folder(workspace) / "backups" / f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    attempts = (Path(f"{stem}_{number}") if number > 1 else stem for number in count(1))
    while True:
        with suppress(FileExistsError):
            (folder := next(attempts)).mkdir(parents=True)
            return folder
