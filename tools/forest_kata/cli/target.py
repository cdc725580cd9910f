"""Finds the code that a command is about, and starts the workers that it runs in."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from forest_kata.checking.check import check
from forest_kata.checking.report import Report
from forest_kata.course.paths import (
    SOLUTIONS,
    enclosing_workspace,
    find_workspace,
    require_solutions,
)
from forest_kata.errors import KataError
from forest_kata.grading.examine import NoVerdict, solution_in
from forest_kata.grading.intake.layouts import Download, read_class
from forest_kata.grading.intake.submissions import Submission
from forest_kata.grading.settings import find_settings
from forest_kata.runner.client import Worker, core_count, start_workers
from forest_kata.runner.finding import read_solution
from forest_kata.runner.sandbox import GUARDS
from forest_kata.runner.selftest import choose_sandbox
from forest_kata.ui.target import Target

CHECK_WORKERS = min(2, core_count())  # a check has too little parallel work for more


def own_target(solutions: bool = False) -> Target:
    """The work in the user's workspace, or the reference."""
    if solutions:
        require_solutions("run the reference")
        return Target(read_solution(SOLUTIONS), enclosing_workspace(Path.cwd()), ("--solutions",))
    workspace = find_workspace()
    return Target(read_solution(workspace), workspace)


def one_target(path: Path | None, solutions: bool = False) -> Target:
    """The solution at a path, or else the user's own."""
    if path is None:
        return own_target(solutions)
    if (download := read_paths([path], solutions)).is_class:
        raise KataError(f"{path} holds a whole class, and this command takes one solution.")
    return target_in(download.submissions[0], [path])


def read_paths(paths: Sequence[Path], solutions: bool, layout: str = "auto") -> Download:
    if solutions:
        raise KataError("Give a path or --solutions, not both.")
    return read_class(paths, layout)


def target_in(submission: Submission, paths: Sequence[Path]) -> Target:
    """One solution at some paths, with its files named as the user would open them."""
    path = paths[0].absolute()
    holds_them = len(paths) == 1 and (path.is_dir() or path.suffix.lower() == ".zip")
    folder = path if holds_them and path.resolve().name != "kata" else path.parent
    sources = tuple(replace(s, path=(folder / s.path).as_posix()) for s in submission.sources)
    if isinstance(solution := solution_in(replace(submission, sources=sources)), NoVerdict):
        raise KataError(f"{paths[0]}: {solution.message}")
    return Target(solution, enclosing_workspace(Path.cwd()), tuple(map(str, paths)), tuple(paths))


@contextmanager
def workers(
    count: int, paths: Sequence[Path] = (), unconfined: bool = False
) -> Iterator[list[Worker]]:
    """Confined wherever that works. Where it does not, code at a path needs `unconfined`."""
    # The totals are sized for grading, and a large experiment would outgrow them.
    limits = find_settings(Path.cwd(), avoid=paths).limits
    limits = replace(limits, total_seconds=math.inf, answer_bytes=math.inf)
    sandbox = choose_sandbox(paths, limits.megabytes, unconfined, required=bool(paths))
    if paths and not unconfined and sandbox.not_in_force:
        gaps = ", ".join(GUARDS[guard] for guard in sandbox.not_in_force)
        print(f"This system does not stop the code from {gaps}.", file=sys.stderr)
    with start_workers(count, sandbox, limits) as started:
        yield started


def report_on(target: Target, unconfined: bool = False, only: str | None = None) -> Report:
    with workers(CHECK_WORKERS, target.paths, unconfined) as started:
        *_, report = check(target.solution, started, only=only)
    return report
