"""Where the kit's own files are, and which folder is the learner's."""

from pathlib import Path

from forest_kata.errors import KataError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course files inside the package; a clone has them at its root.
KIT = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parents[1]
GIVEN = KIT / "kata" / "given.py"
SOLUTIONS = KIT / "kata" / "solutions"
IS_HANDOUT = not SOLUTIONS.is_dir()
HANDOUT_STUBS = Path("course", "handout_stubs")
ORIGINALS = PACKAGE / HANDOUT_STUBS if IS_HANDOUT else SOLUTIONS
"""Where each exercise's signatures and docstrings are."""
STAGE_TESTS = KIT / "tests" / "stages"
LESSON = Path("docs", "lesson.md")
STATE = ".forest-kata"


def require_solutions(purpose: str) -> None:
    if IS_HANDOUT:
        raise KataError(f"This is a handout. It has no solutions, so it cannot {purpose}.")


def enclosing_workspace(start: Path) -> Path | None:
    """The nearest folder, from `start` upwards, that holds the exercises in `kata/`."""
    for folder in (start, *start.parents):
        # `hint PATH` leaves its state in any folder, so that alone proves nothing.
        has_parts = (folder / "kata").is_dir() or (folder / "tests" / "stages").is_dir()
        if (folder / "kata" / "given.py").is_file() or (has_parts and (folder / STATE).is_dir()):
            return folder
    return None


def find_workspace() -> Path:
    """The workspace that the user is in or, failing that, the clone that is running."""
    workspace = enclosing_workspace(Path.cwd())
    if workspace is None and not KIT.is_relative_to(PACKAGE):
        return KIT
    if workspace is None:
        raise KataError(
            "There is no kata in this folder. Go to yours, or make one: forest-kata init my-kata"
        )
    return workspace


def kit_files(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if "__pycache__" not in file.relative_to(folder).parts)


def engine_files() -> list[Path]:
    """Without the course's own files, which a wheel carries inside the package."""
    return [file for file in kit_files(PACKAGE) if not file.is_relative_to(PACKAGE / "kit")]


def short_path(path: str | Path) -> str:
    """Relative to the current folder when it lies inside, so that editors can open it."""
    path = Path(path)
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()
