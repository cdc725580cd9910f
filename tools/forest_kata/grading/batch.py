"""Examines many submissions at once, in a pool of processes that stay warm."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from multiprocessing.connection import Connection

from forest_kata.checking.report import Report
from forest_kata.grading.examine import examine, reference_submission, require_a_pass
from forest_kata.grading.intake.submissions import NoVerdict, Submission
from forest_kata.grading.setup import Setup

type Examined = tuple[str, Report | NoVerdict]
type Job = tuple[str, Submission]
_REFERENCE = ""
_KILLED = NoVerdict("error", "The process that was grading it was killed, twice. Grade it by hand.")
MAX_JOBS = 61 if os.name == "nt" else 1024  # Windows can wait on no more
_cancel = threading.Event()
_busy = threading.Lock()


def examine_all(
    submissions: Mapping[str, Submission], setup: Setup, jobs: int, is_proven: bool
) -> Generator[Examined]:
    """Each key and result as it finishes, but none before the reference has passed.

    `is_proven` says that it has already, under this very setup.
    """
    waiting = deque(submissions.items())
    if not is_proven:  # beside the first students, so that no core waits for it
        waiting.appendleft((_REFERENCE, reference_submission(setup.settings)))
    held: list[Examined] = []
    with closing(_retrying_after_kills(waiting, setup, jobs)) as results:
        for key, result in results:
            if key == _REFERENCE:
                require_a_pass(result, setup.settings)
                is_proven = True
            else:
                held.append((key, result))
            if is_proven:
                yield from held
                held.clear()


def _retrying_after_kills(waiting: deque[Job], setup: Setup, jobs: int) -> Generator[Examined]:
    """If a process is killed, whatever was in hand is tried again alone, to find the cause."""
    while waiting:
        suspects = yield from _pool(waiting, setup, min(jobs, len(waiting), MAX_JOBS))
        for suspect in suspects:
            killed_again = yield from _pool(deque([suspect]), setup, 1)
            if killed_again:
                yield suspect[0], _KILLED


def _pool(waiting: deque[Job], setup: Setup, jobs: int) -> Generator[Examined, None, list[Job]]:
    """Yields each result. If the pool breaks, it returns the jobs that were in hand."""
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    in_hand: dict[Future[Report | NoVerdict], Job] = {}
    pool = ProcessPoolExecutor(jobs, context, _start_process, (lifeline,))
    try:
        while waiting or in_hand:
            while waiting and len(in_hand) < 2 * jobs:
                in_hand[pool.submit(_examine, waiting[0][1], setup)] = waiting[0]
                waiting.popleft()
            # An endless wait would ignore Ctrl-C on Windows.
            for future in wait(in_hand, timeout=1, return_when=FIRST_COMPLETED).done:
                yield in_hand[future][0], future.result()
                del in_hand[future]
    except BrokenProcessPool:
        pass
    finally:
        if in_hand:
            held_end.close()
        pool.shutdown(cancel_futures=True)
    return list(in_hand.values())


def _start_process(lifeline: Connection) -> None:
    def end_with_the_parent() -> None:
        multiprocessing.connection.wait([lifeline])  # it closes when the parent stops or dies
        _cancel.set()
        _busy.acquire(timeout=5)  # time to end the student's process and remove its folder
        os._exit(1)

    gc.set_threshold(20_000)  # or it keeps rescanning the checker's caches
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_parent, daemon=True).start()


def _examine(submission: Submission, setup: Setup) -> Report | NoVerdict:
    with _busy:
        return examine(submission, setup, _cancel)
