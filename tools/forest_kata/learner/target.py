"""Whose code a command is about: the learner's own, the reference, or a path's."""

from dataclasses import dataclass
from pathlib import Path

from forest_kata.course.paths import KIT, LESSON, SOLUTIONS, enclosing_workspace, find_workspace
from forest_kata.learner.solution import Solution, read_solution, read_workspace


@dataclass(frozen=True)
class Target:
    solution: Solution
    workspace: Path | None
    arguments: tuple[str, ...] = ()
    """What makes a command look at it again. Empty for the learner's own work."""
    pytest_arguments: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()
    """Where it was found. Empty for the workspace's own kata/ and the reference."""

    @property
    def trusted(self) -> bool:
        return not self.paths

    @property
    def lesson(self) -> Path:
        local = self.workspace and self.workspace / LESSON
        return local if local and local.is_file() else KIT / LESSON


def is_own_work(path: Path) -> bool:
    workspace = enclosing_workspace(Path.cwd())
    return workspace is not None and path.resolve() in (workspace, workspace / "kata")


def find_target(solutions: bool = False) -> Target:
    """The learner's own work, or the reference."""
    if solutions:
        flag = ("--solutions",)
        return Target(read_solution(SOLUTIONS), enclosing_workspace(Path.cwd()), flag, flag)
    workspace = find_workspace()
    return Target(read_workspace(workspace), workspace)
