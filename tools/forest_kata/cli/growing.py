"""Makes somebody's code ready for experiments, for `lab` and `quiz`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from forest_kata.course.stages import STAGES, Stage, prerequisites
from forest_kata.errors import KataError
from forest_kata.judge.flaw import Flaw
from forest_kata.judge.trees import check_shape
from forest_kata.lab.grower import Grower
from forest_kata.learner.calls import Call, Reply
from forest_kata.learner.learner import Learner
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.solution import Solution
from forest_kata.views.progress import progress_bar


def stage_to_pass(solution: Solution, processes: Sequence[LearnerProcess]) -> Stage | None:
    """The first failing stage before the experiment. Wrong trees give plausible statistics."""
    from forest_kata.judge.session import Judge, with_judge  # pytest: not needed for --solutions

    learner = Learner(solution, processes)

    def first_failing(judge: Judge) -> Stage | None:
        stages = prerequisites(STAGES["experiment"])
        return next((stage for stage in stages if judge.run_stage(stage, learner, 0).problem), None)

    return with_judge(first_failing)


@contextmanager
def growing(
    solution: Solution, processes: Sequence[LearnerProcess], seed: int = 0
) -> Iterator[Grower]:
    """A thread feeds each process, so that none of them waits for another."""
    idle: SimpleQueue[Learner] = SimpleQueue()
    for process in processes:
        idle.put(Learner(solution, [process]))

    def ask(calls: Sequence[Call]) -> list[Any]:
        learner = idle.get()
        try:
            return list(map(_value, calls, learner.run(calls)))
        finally:
            idle.put(learner)

    pool = ThreadPoolExecutor(len(processes))
    try:
        with progress_bar() as progress:
            yield Grower(ask, pool, seed, progress)
    finally:
        for process in processes:
            process.cancel.set()
        pool.shutdown(cancel_futures=True)


def _value(call: Call, reply: Reply) -> Any:
    """Code that passes the stages can still fail on a table unlike any of theirs."""
    failed = f"{call.function} failed on this data"
    if accident := reply.accident:
        where = "".join(f" at {frame.path}:{frame.line}" for frame in accident.frames[-1:])
        raise KataError(f"{failed}{where} ({accident.kind}). {accident.detail}")
    if call.function == "grow":
        try:
            check_shape(reply.value, call.arguments["X"].shape[1])
        except Flaw as flaw:
            raise KataError(f"{failed}. {flaw.message}") from None
    elif not {int, float, bool}.issuperset(map(type, reply.value)):
        raise KataError(f"{failed}. It returned something that is not a label.")
    return reply.value
