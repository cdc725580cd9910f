"""Starts the processes in which a command runs one solution: confined, unless it is trusted."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from forest_kata.learner.learner import start_processes
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.target import Target


def processes_for(
    target: Target, count: int, unconfined: bool = False
) -> AbstractContextManager[list[LearnerProcess]]:
    return start_processes(count) if target.trusted else _for_others(target, count, unconfined)


@contextmanager
def _for_others(target: Target, count: int, unconfined: bool) -> Iterator[list[LearnerProcess]]:
    # Imported late, so that a learner's own check does not pay for them.
    from forest_kata.classroom.settings import find_settings
    from forest_kata.learner.confinement.rooms import confinement
    from forest_kata.learner.confinement.selftest import GUARDS, prove_guards

    # The totals are sized for grading, and a large experiment would outgrow them.
    limits = find_settings(Path.cwd()).limits
    limits = replace(limits, total_seconds=math.inf, answer_bytes=math.inf)
    if unconfined:
        with start_processes(count, limits) as processes:
            yield processes
        return
    rooms = confinement(target.paths, limits)
    with start_processes(count, limits, rooms) as processes:
        if missing := prove_guards(processes[0], rooms.mechanism).missing:
            from forest_kata.views.console import make_console

            gaps = ", ".join(GUARDS[guard] for guard in missing)
            make_console(stderr=True).print(f"This system does not stop the code from {gaps}.")
        yield processes
