"""Finds the code that a command is about."""

from collections.abc import Sequence
from pathlib import Path

from forest_kata.course.paths import enclosing_workspace, find_workspace, require_solutions
from forest_kata.errors import KataError
from forest_kata.grading.intake.layouts import Download, read_class
from forest_kata.grading.intake.submissions import NoVerdict, Submission, solution_in
from forest_kata.runner.finding import read_reference, read_solution
from forest_kata.ui.target import Target


def own_target(solutions: bool = False, unconfined: bool = False) -> Target:
    """The work in the user's workspace, or the reference."""
    if solutions:
        require_solutions("run the reference")
        nearest = enclosing_workspace(Path.cwd())
        return Target(read_reference(), nearest, unconfined=unconfined, is_reference=True)
    workspace = find_workspace()
    return Target(read_solution(workspace), workspace, unconfined=unconfined)


def one_target(path: Path | None, unconfined: bool = False, solutions: bool = False) -> Target:
    """The solution at a path, or else the user's own."""
    if path is None:
        return own_target(solutions, unconfined)
    if (download := read_paths([path], solutions)).is_class:
        raise KataError(f"{path} holds a whole class, and this command takes one solution.")
    return target_in(download.submissions[0], [path], unconfined)


def read_paths(paths: Sequence[Path], solutions: bool, layout: str = "auto") -> Download:
    if solutions:
        raise KataError("Give a path or --solutions, not both.")
    return read_class(paths, layout)


def target_in(
    submission: Submission, paths: Sequence[Path], unconfined: bool, layout: str = "auto"
) -> Target:
    """One solution at some paths, with its files named as the user would open them."""
    if isinstance(solution := solution_in(submission), NoVerdict):
        raise KataError(f"{paths[0]}: {solution.message}")
    solution = solution.with_paths(submission.locations)
    return Target(solution, enclosing_workspace(Path.cwd()), tuple(paths), layout, unconfined)
