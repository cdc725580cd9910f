"""Whose code a command is about: the learner's own, the reference, or a path's."""

from dataclasses import dataclass
from pathlib import Path

from forest_kata.course.paths import KIT, LESSON, SOLUTIONS, enclosing_workspace, find_workspace
from forest_kata.errors import KataError
from forest_kata.learner.solution import Solution, read_solution, read_workspace


@dataclass(frozen=True)
class Target:
    solution: Solution
    workspace: Path | None
    trusted: bool = True
    """False for any code but the workspace's own kata/ and the reference."""
    arguments: tuple[str, ...] = ()
    """What makes a command look at it again. Empty for the learner's own work."""
    pytest_arguments: tuple[str, ...] = ()

    @property
    def lesson(self) -> Path:
        local = self.workspace and self.workspace / LESSON
        return local if local and local.is_file() else KIT / LESSON


def is_own_work(path: Path) -> bool:
    workspace = enclosing_workspace(Path.cwd())
    return workspace is not None and path.resolve() in (workspace, workspace / "kata")


def find_target(path: Path | None = None, solutions: bool = False) -> Target:
    workspace = enclosing_workspace(Path.cwd())
    if solutions and path:
        raise KataError("Give a path or --solutions, not both.")
    if solutions:
        flag = ("--solutions",)
        return Target(read_solution(SOLUTIONS), workspace, True, flag, flag)
    if path is None or is_own_work(path):
        workspace = find_workspace()
        return Target(read_workspace(workspace), workspace)
    solution = read_solution(path.absolute())
    return Target(solution, workspace, False, (str(path),), (f"--solution={path}",))
