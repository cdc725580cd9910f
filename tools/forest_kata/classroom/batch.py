"""Grades many pieces of work at once, with one warm judge in each worker process."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import cache
from multiprocessing.connection import Connection

from forest_kata.classroom.grading import Grade, grade, reference_work, require_full_marks
from forest_kata.classroom.submissions import Obstacle, Work
from forest_kata.classroom.terms import Terms
from forest_kata.judge.session import Judge, with_judge

Graded = tuple[Work, Grade | Obstacle]
_KILLED = Obstacle("error", "The process that was grading it was killed, twice. Grade it by hand.")
MAX_JOBS = 61 if os.name == "nt" else 1024  # Windows can wait on no more
_cancel = threading.Event()
_busy = threading.Lock()


def grade_all(works: Iterable[Work], terms: Terms, jobs: int) -> Generator[Graded]:
    """Grades as they finish, but none before the reference has passed on the same terms."""
    reference, wanted = reference_work(terms.settings), dict.fromkeys(works)
    held: list[Graded] = []
    proven = False
    with closing(_surviving(deque({reference: None} | wanted), terms, jobs)) as results:
        for work, result in results:
            if work == reference:
                require_full_marks(result, terms.settings)
                proven = True
            if work in wanted:
                held.append((work, result))
            while proven and held:
                yield held.pop()


def _surviving(waiting: deque[Work], terms: Terms, jobs: int) -> Generator[Graded]:
    """If a worker is killed, whatever was in hand is tried again alone, to find the cause."""
    while waiting:
        for suspect in (yield from _pool(waiting, terms, min(jobs, len(waiting), MAX_JOBS))):
            if (yield from _pool(deque([suspect]), terms, 1)):
                yield suspect, _KILLED


def _pool(waiting: deque[Work], terms: Terms, jobs: int) -> Generator[Graded, None, list[Work]]:
    """Returns the work that was in hand if the pool broke."""
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    in_hand: dict[Future[Grade | Obstacle], Work] = {}
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (lifeline,))
    try:
        while waiting or in_hand:
            while waiting and len(in_hand) < 2 * jobs:
                in_hand[pool.submit(_grade, waiting[0], terms)] = waiting[0]
                waiting.popleft()
            # An endless wait would ignore Ctrl-C on Windows.
            for future in wait(in_hand, timeout=1, return_when=FIRST_COMPLETED).done:
                yield in_hand[future], future.result()
                del in_hand[future]
    except BrokenProcessPool:
        pass
    finally:
        if in_hand:
            held_end.close()
        pool.shutdown(cancel_futures=True)
    return list(in_hand.values())


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_parent() -> None:
        multiprocessing.connection.wait([lifeline])  # it closes when the parent stops or dies
        _cancel.set()
        _busy.acquire(timeout=5)  # time to end the student's process and remove its folder
        os._exit(1)

    gc.set_threshold(20_000)  # or it keeps rescanning the judge's caches
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_parent, daemon=True).start()


def _grade(work: Work, terms: Terms) -> Grade | Obstacle:
    with _busy:
        return grade(_warm_judge(), work, terms, _cancel)


@cache
def _warm_judge() -> Judge:
    """pytest wants to own the main loop, so a thread holds its session open."""
    ready: Future[Judge] = Future()

    def hold(judge: Judge) -> None:
        ready.set_result(judge)
        threading.Event().wait()

    def host() -> None:
        try:
            with_judge(hold)
        except Exception as error:
            ready.set_exception(error)

    threading.Thread(target=host, daemon=True).start()
    return ready.result()
