"""`check()` and `hint()` for a notebook. They judge the cells that its kernel has run."""

import atexit
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython

from forest_kata.checking.check import check as check_solution
from forest_kata.checking.report import Report
from forest_kata.course.paths import KIT
from forest_kata.course.stages import HELPERS, STAGES
from forest_kata.errors import KataError
from forest_kata.runner.calls import Runner
from forest_kata.runner.kernel_cells import solution_as_run
from forest_kata.runner.solution import Solution
from forest_kata.ui.notebook import Output

if TYPE_CHECKING:
    from forest_kata.runner.client import Worker

sys.path.append(str(KIT))  # for the learner's `from kata.given import ...`
_latest: list[Report] = []


def check(stage: str | None = None) -> None:
    """Show what to do next. Name an optional stage, such as "split", to see that one."""
    output = Output()
    if stage not in (None, *STAGES):
        output.say(f"There is no stage {stage!r}. The stages are {', '.join(STAGES)}.")
        return
    with _errors_shown(output):
        for report in _reports(stage):
            if report.problem:  # the verdict comes at once, and the bug's line follows
                output.report(report)
        output.report(report)


def hint() -> None:
    """One more hint for the problem in hand."""
    with _errors_shown(output := Output()):
        if not _latest or _latest[0].solution != _solution():
            list(_reports(_latest[0].in_hand if _latest else None))
        output.hint(_latest[0], Path.cwd())


@contextmanager
def _errors_shown(output: Output) -> Iterator[None]:
    try:
        yield
    except KataError as error:
        output.say(str(error))


def _reports(stage: str | None) -> Iterator[Report]:
    with _runners() as runners:
        for report in check_solution(_solution(), runners, in_hand=stage):
            yield report
    _latest[:] = [report]


def _solution() -> Solution:
    shell: Any = get_ipython()
    solution = solution_as_run(shell.history_manager.input_hist_raw)
    # The stubs of the stage `split` have the helpers' names, which the learner's grow still needs.
    for name in HELPERS:
        if (definition := solution.definition(name)) and definition.is_stub:
            shell.user_ns[name] = getattr(import_module("kata.given"), name)
    return solution


@contextmanager
def _runners() -> Iterator[list[Runner]]:
    if sys.platform == "emscripten":  # a browser has no processes
        from forest_kata.runner.counting import CountingExecutor

        with closing(CountingExecutor()) as executor:
            yield [executor]
        return
    try:
        yield [*_workers()]
    finally:
        for worker in _workers():
            worker.restart()


@cache
def _workers() -> "list[Worker]":
    from forest_kata.cli.workers import CHECK_WORKERS, workers

    stack = ExitStack()
    started = stack.enter_context(workers(CHECK_WORKERS))
    atexit.register(stack.close)
    return started
