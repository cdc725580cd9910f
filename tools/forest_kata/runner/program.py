"""`Program`: a solution that is ready to be called."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from difflib import get_close_matches
from functools import reduce

from forest_kata.course.stages import HELPERS, STANDING_ALONE
from forest_kata.runner.calls import Call, Crash, Reply, Runner
from forest_kata.runner.solution import KIT_GIVEN, Solution
from forest_kata.runner.source import Source

LOADING_EFFORT = 3.0  # room for a large library
# A function that hangs, or kills its process, this many times running is not called again.
MAX_FATAL_IN_A_ROW = 2
_LIBRARY_TREES = re.compile(
    r"(DecisionTree|ExtraTrees?|RandomForest|XGB|LGBM)(Classifier|Regressor)"
)


class Program:
    def __init__(self, solution: Solution, runners: Sequence[Runner]) -> None:
        self.solution = solution
        self.runners = runners
        self._loaded: dict[Runner, set[str]] = {}
        self._given_up: dict[str, Reply] = {}
        self._fatal_in_a_row: Counter[str] = Counter()

    def load_afresh(self) -> None:
        """So that no earlier call leaves a trace. Workers do it while we carry on."""
        for runner in self.runners:
            runner.load(self.solution)
        self._loaded = {runner: set() for runner in self.runners}

    def supplying(self, functions: Collection[str]) -> "Program":
        """With the reference's version of these functions in place of its own."""
        new = sorted({*functions} - {*self.solution.supplied})
        return (
            Program(reduce(Solution.supplying, new, self.solution), self.runners) if new else self
        )

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """Make calls to one function in order, stopping at the first crash."""
        return self._run_on(self.runners[0], calls) if calls else []

    def spread(self, calls: Sequence[Call]) -> list[Reply]:
        """Like `run`, shared between all the runners. No two calls may share an `rng`."""
        count = min(len(self.runners), len(calls))
        if count < 2:
            return self.run(calls)
        pool = ThreadPoolExecutor(count)
        try:
            shares = [calls[start::count] for start in range(count)]
            answered = list(pool.map(self._run_on, self.runners, shares))
        finally:
            pool.shutdown(wait=False)  # after Ctrl-C, the threads end when their workers do
        replies = []
        for index, call in enumerate(calls):
            replies.append(answered[index % count][index // count])
            if replies[-1].ends_batch(call):
                break
        return replies

    def why_not_callable(self, function: str) -> Crash | None:
        """Why there is no such function to call, as far as can be told without running anything."""
        if function in self.solution.ambiguous:
            return Crash("ambiguous", ", ".join(self.solution.ambiguous[function]))
        if (definition := self.solution.definition(function)) is None:
            return Crash("missing", self._similar_name(function))
        if definition.is_stub:
            return Crash("not_started")
        return _borrowed_work(self.solution.source_of(function), function)

    def _run_on(self, runner: Runner, calls: Sequence[Call]) -> list[Reply]:
        function, is_guess = calls[0].function, calls[0].patch is not None
        if function in self._given_up and not is_guess:
            return [self._given_up[function]]
        if runner.solution is not self.solution:  # another program has used it since
            self._loaded.pop(runner, None)
        if function not in self._loaded.get(runner, ()) and (
            failed := self._load(runner, function)
        ):
            return [failed]
        replies = runner.run(calls)
        if not is_guess:
            fatal = bool(replies[-1].crash and replies[-1].crash.fatal)
            earlier = self._fatal_in_a_row[function] if fatal and len(replies) == 1 else 0
            self._fatal_in_a_row[function] = earlier + fatal
            if self._fatal_in_a_row[function] >= MAX_FATAL_IN_A_ROW:
                self._given_up[function] = replies[-1]
        return replies

    def _load(self, runner: Runner, function: str) -> Reply | None:
        if absence := self.why_not_callable(function):
            return Reply(crash=absence)
        if runner not in self._loaded:
            runner.load(self.solution)
        [reply] = runner.run([Call(function, {}, load_only=True, effort=LOADING_EFFORT)])
        if reply.crash is None:
            self._loaded.setdefault(runner, set()).add(function)
            return None
        self._loaded.pop(runner, None)
        crash = Crash("missing") if reply.crash.kind == "missing" else reply.crash
        self._given_up[function] = replace(reply, crash=replace(crash, loading=True))
        return self._given_up[function]

    def _similar_name(self, function: str) -> str:
        names = {
            name.lower(): name
            for module, source in self.solution.modules.items()
            for name in source.outline.functions
            if module not in ("given", KIT_GIVEN) and name not in self.solution.homes
        }
        similar = get_close_matches(function, names, n=1, cutoff=0.55)
        return names[similar[0]] if similar else ""


def _borrowed_work(source: Source, function: str) -> Crash | None:
    """Found in the text, so that it makes no difference whether the library is installed."""
    if function not in HELPERS and not _LIBRARY_TREES.search(source.text):
        return None
    own = source.outline.definitions[function]
    for statement in source.outline.needed([function], without=STANDING_ALONE - {function}):
        for node in ast.walk(statement.node) if statement.node else ():
            if isinstance(node, ast.alias | ast.Attribute):
                name = node.name if isinstance(node, ast.alias) else node.attr
                is_overridden = (
                    statement.is_import and name in statement.binds and statement.first < own.first
                )
                is_given = function in HELPERS and name == function and not is_overridden
                if is_given or _LIBRARY_TREES.fullmatch(name):
                    lender = f"the {name} in given.py" if is_given else name
                    return Crash("library", lender, (source.place(node.lineno, function),))
    return None
