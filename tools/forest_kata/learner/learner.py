"""`Learner`: the one way in which the rest of the kit calls a solution's functions."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from difflib import get_close_matches

from forest_kata.learner.calls import Accident, Call, Reply, Runner
from forest_kata.learner.limits import Limits
from forest_kata.learner.process import LearnerProcess
from forest_kata.learner.solution import Solution
from forest_kata.learner.subprocesses import RoomMaker, open_room

IMPORT_EFFORT = 3.0  # room for a large library, or for a demo at the bottom of the file


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


CHECK_PROCESSES = min(2, core_count())  # a check has too little parallel work for more


@contextmanager
def start_processes(
    count: int, limits: Limits | None = None, make_room: RoomMaker = open_room
) -> Iterator[list[LearnerProcess]]:
    """Processes that share one `cancel` event, and that all end with the block."""
    cancel = threading.Event()
    with ExitStack() as stack:
        yield [stack.enter_context(LearnerProcess(limits, make_room, cancel)) for _ in range(count)]


class Learner:
    def __init__(self, solution: Solution, runners: Sequence[Runner]) -> None:
        self.solution = solution
        self._runners = runners
        self._imported: dict[Runner, set[str]] = {}
        self._broken: dict[str, Reply] = {}

    def forget(self) -> None:
        """Import the files afresh at the next call, so that no earlier call has left a trace."""
        self._imported.clear()

    def call(self, call: Call) -> Reply:
        return self.run([call])[0]

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """Make calls to one function in order, stopping at the first accident."""
        return self._run_on(self._runners[0], calls) if calls else []

    def spread(self, calls: Sequence[Call]) -> list[Reply]:
        """Like `run`, shared between all the processes. No two calls may share an `rng`."""
        count = min(len(self._runners), len(calls))
        if count < 2:
            return self.run(calls)
        shares = [calls[start::count] for start in range(count)]
        answered = self._together(lambda n: self._run_on(self._runners[n], shares[n]), count)
        replies = []
        for index in range(len(calls)):
            replies.append(answered[index % count][index // count])
            if replies[-1].accident:
                break
        return replies

    def _together(self, work: Callable[[int], list[Reply]], count: int) -> list[list[Reply]]:
        pool = ThreadPoolExecutor(count)
        try:
            return list(pool.map(work, range(count)))
        except KeyboardInterrupt:
            for runner in self._runners:
                if isinstance(runner, LearnerProcess):
                    runner.cancel.set()
            raise
        finally:
            pool.shutdown()

    def _run_on(self, runner: Runner, calls: Sequence[Call]) -> list[Reply]:
        function = calls[0].function
        imported = self._imported.get(runner, set())
        if function not in imported and (failure := self._import(runner, function)):
            return [failure]
        replies = runner.run(calls)
        if replies[-1].accident and replies[-1].accident.fatal:
            del self._imported[runner]
        return replies

    def _import(self, runner: Runner, function: str) -> Reply | None:
        """Import a function's file. If that fails, say why, and do not wait for it again."""
        if obstacle := self._obstacle(function):
            return Reply(accident=obstacle)
        if function in self._broken:
            return self._broken[function]
        if runner not in self._imported:
            runner.load(self.solution)
        [reply] = runner.run([Call(function, {}, imports_only=True, effort=IMPORT_EFFORT)])
        if reply.accident is None:
            self._imported.setdefault(runner, set()).add(function)
            return None
        accident = replace(reply.accident, loading=True)
        if accident.kind == "missing":
            accident = self._missing(function)
        self._imported.pop(runner, None)
        return self._broken.setdefault(function, replace(reply, accident=accident))

    def _obstacle(self, function: str) -> Accident | None:
        if function in self.solution.ambiguous:
            return Accident("ambiguous", "\n".join(self.solution.ambiguous[function]))
        if function not in self.solution.homes:
            return self._missing(function)
        definition = self.solution.definition(function)
        return Accident("not_started") if definition and definition.stub else None

    def _missing(self, function: str) -> Accident:
        """The accident's detail is the name that looks most like the missing one."""
        names = {
            name.lower(): name
            for module, source in self.solution.modules.items()
            for name, definition in source.definitions.items()
            if module != "given" and not definition.imported and name not in self.solution.homes
        }
        similar = get_close_matches(function, names, n=1, cutoff=0.55)
        return Accident("missing", names[similar[0]] if similar else "")
