"""Whose code a command is about, and how to ask about it again."""

from dataclasses import dataclass
from pathlib import Path

from forest_kata.course.paths import KIT, LESSON
from forest_kata.runner.solution import Solution


@dataclass(frozen=True)
class Target:
    solution: Solution
    workspace: Path | None
    """The one that the user stands in."""
    arguments: tuple[str, ...] = ()
    """What makes a command look at it again. Empty for the workspace's own kata/."""
    paths: tuple[Path, ...] = ()
    in_notebook: bool = False

    @property
    def lesson(self) -> Path:
        local = self.workspace and self.workspace / LESSON
        return local if local and local.is_file() else KIT / LESSON
