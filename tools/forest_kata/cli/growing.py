"""Makes somebody's code ready for experiments, for `lab` and `quiz`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from forest_kata.course.paths import STAGE_TESTS
from forest_kata.course.stage_files import digests
from forest_kata.course.stages import STAGES, Stage, prerequisites
from forest_kata.course.state import recall, store
from forest_kata.errors import KataError
from forest_kata.exercises.common.shape import misshapen
from forest_kata.files import digest
from forest_kata.lab.grower import Grower
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.client import Worker
from forest_kata.runner.program import Program
from forest_kata.runner.solution import Solution
from forest_kata.trees import leaf_labels
from forest_kata.ui.progress import progress_bar
from forest_kata.ui.target import Target


def stage_to_pass(target: Target, workers: Sequence[Worker]) -> Stage | None:
    """The first failing stage before the experiment. Wrong trees give plausible statistics.

    One experiment follows another, so the workspace remembers the last code that passed.
    """
    workspace, judged = target.workspace, ascii((target.solution, digests(STAGE_TESTS)))
    record = {"digest": digest(judged.encode())}
    if workspace and recall(workspace, "passed") == record:
        return None
    from forest_kata.checking.stage import run_stages  # pytest is slow to import

    stages, program = prerequisites(STAGES["experiment"]), Program(target.solution, workers)
    passed = [result.id for result in run_stages(stages, program, 0) if not result.failures]
    if workspace and len(passed) == len(stages):
        with suppress(OSError):
            store(workspace, "passed", record)
    return next((stage for stage in stages if stage.id not in passed), None)


@contextmanager
def growing(solution: Solution, workers: Sequence[Worker], seed: int = 0) -> Iterator[Grower]:
    """A thread feeds each worker, so that none of them waits for another."""
    idle: SimpleQueue[Program] = SimpleQueue()
    for worker in workers:
        idle.put(Program(solution, [worker]))

    def ask(calls: Sequence[Call]) -> list[Any]:
        program = idle.get()
        try:
            return list(map(_value, calls, program.run(calls)))
        finally:
            idle.put(program)

    pool = ThreadPoolExecutor(len(workers))
    try:
        with progress_bar() as progress:
            yield Grower(ask, pool, len(workers), seed, progress)
    finally:
        for worker in workers:
            worker.cancel.set()
        pool.shutdown(cancel_futures=True)


def _value(call: Call, reply: Reply) -> Any:
    """Code that passes the stages can still fail on a table unlike any of theirs."""
    failed = f"{call.function} failed on this data"
    if crash := reply.crash:
        where = "".join(f" at {frame}" for frame in crash.frames[-1:])
        raise KataError(f"{failed}{where} ({crash.kind}). {crash.detail}")
    if call.function == "grow":
        if failure := misshapen(reply.value, call.arguments["X"].shape[1]):
            raise KataError(f"{failed}. {failure.message}")
        given, allowed = leaf_labels(reply.value), call.arguments["y"].tolist()
    else:
        given, allowed = reply.value, leaf_labels(call.arguments["tree"])
    if not ({int, float, bool, str}.issuperset(map(type, given)) and {*given} <= {*allowed}):
        raise KataError(f"{failed}. It returned something that is none of the labels.")
    return reply.value
