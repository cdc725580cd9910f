"""Starts the processes in which a command runs one solution."""

from contextlib import AbstractContextManager

from forest_kata.learner.learner import start_processes
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.target import Target


def processes_for(
    target: Target, count: int, unconfined: bool = False
) -> AbstractContextManager[list[LearnerProcess]]:
    return start_processes(count)
