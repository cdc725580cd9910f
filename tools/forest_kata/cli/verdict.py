"""Checks one solution from start to finish, for every command that needs a verdict."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from forest_kata.learner.learner import CHECK_PROCESSES, Learner, start_processes
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.solution import Solution, read_workspace

if TYPE_CHECKING:
    from forest_kata.judge.results import Report


def verdict(
    solution: Solution,
    processes: Sequence[LearnerProcess],
    seed: int = 0,
    only: str | None = None,
    show: Callable[["Report"], None] = lambda report: None,
) -> "Report":
    # Imported late, so that pytest and NumPy load here while the processes start up.
    from forest_kata.judge.progress import check
    from forest_kata.judge.session import with_judge

    learner = Learner(solution, processes)
    return with_judge(lambda judge: check(judge, learner, seed, only, show=show))


def own_verdict(workspace: Path) -> "Report":
    with start_processes(CHECK_PROCESSES) as processes:
        return verdict(read_workspace(workspace), processes)
