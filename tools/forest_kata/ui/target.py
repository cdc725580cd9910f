"""Whose code a command is about, and how to ask about it again."""

from dataclasses import dataclass
from pathlib import Path

from forest_kata.checking.notes import notes_on, stage_file_notes
from forest_kata.checking.report import Report
from forest_kata.course.paths import KIT, LESSON
from forest_kata.runner.solution import Solution


@dataclass(frozen=True)
class Target:
    solution: Solution
    workspace: Path | None
    """The one that the user stands in."""
    paths: tuple[Path, ...] = ()
    """Empty for the workspace's own kata/, and for the reference."""
    layout: str = "auto"
    unconfined: bool = False
    is_reference: bool = False
    in_notebook: bool = False

    @property
    def arguments(self) -> tuple[str, ...]:
        """What makes a command look at it again. Empty for the workspace's own kata/."""
        if not self.paths:
            return ("--solutions",) if self.is_reference else ()
        layout = ["--layout", self.layout] if self.layout != "auto" else []
        return (*map(str, self.paths), *layout, *(["--unconfined"] if self.unconfined else []))

    @property
    def lesson(self) -> Path:
        local = self.workspace and self.workspace / LESSON
        return local if local and local.is_file() else KIT / LESSON

    @property
    def is_for_check_only(self) -> bool:
        """The other commands take one path, and no layout."""
        return len(self.paths) > 1 or self.layout != "auto"

    def notes(self, report: Report) -> list[str]:
        folder = next((path for path in self.paths if path.is_dir()), self.workspace)
        return [*notes_on(report.solution), *stage_file_notes(folder)]
