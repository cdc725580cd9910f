"""Calls a solution's functions in this process and notes what each call did."""

import operator
import pickle
import random
import re
import traceback
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import compress
from types import FrameType
from typing import Any

import numpy as np
import numpy.ma  # or np.unique would load it mid-call, in every worker and past a patch's depth

from forest_kata.course.stubs import to_write
from forest_kata.runner.calls import Call, Crash, CrashKind, Reply
from forest_kata.runner.console import Refused
from forest_kata.runner.flattening import Flattener, fingerprint
from forest_kata.runner.loader import Compiled, FunctionMissing, Loader, ReferenceImported
from forest_kata.runner.patching import PATCH_FILE, Patched
from forest_kata.runner.solution import KIT_MODULE, Solution
from forest_kata.runner.source import Place
from forest_kata.runner.statements import is_placeholder

MAX_FRAMES = 8


_KINDS: dict[type[BaseException], CrashKind] = {
    ReferenceImported: "reference",
    FunctionMissing: "missing",
    RecursionError: "recursion",
    MemoryError: "memory",
    SystemExit: "exit",
}
_STARTS_PROCESSES = re.compile(r"\b(multiprocessing|subprocess|joblib|os\.(fork|spawn))")


class Executor:
    def __init__(
        self,
        catch: tuple[type[BaseException], ...] = (Exception, SystemExit),
        compiled: Compiled = operator.attrgetter("code"),
    ) -> None:
        self._catch, self._compiled = catch, compiled
        self.solution: Solution | None = None
        self._loader: Loader | None = None
        self._patched: Patched | None = None
        self._arguments: list[Any] = []
        self._containers: dict[int, Any] = {}

    @property
    def loader(self) -> Loader:
        assert self._loader is not None, "load a solution first"
        return self._loader

    def load(self, solution: Solution) -> None:
        self.close()
        self.solution, self._loader = solution, Loader(solution, self._compiled)
        self._containers = {}
        # Code that wrongly uses the global generators should still fail the same way each time.
        random.seed(0)
        np.random.seed(0)
        # Parsed now, while the checker is still starting pytest.
        for function in solution.written:
            if function in solution.homes:
                solution.source_of(function).outline.needed([function])
        if given := solution.modules.get("given"):
            given.outline.needed([])

    def close(self) -> None:
        self._patched = None
        if self._loader:
            self._loader.close()
            self._loader = None

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        replies = []
        for call in calls:
            # Copies, as another process would get, so that the caller's data is never at risk.
            replies.append(self.answer(replace(call, arguments=deepcopy(call.arguments))))
            if replies[-1].ends_batch(call):
                break
        return replies

    def answer(self, call: Call) -> Reply:
        arguments = list(call.arguments.values())
        if self._patched and self._patched.patch != call.patch:
            self._patched.undo()
            self._patched = None
        try:
            if call.patch is None:
                return self._answer(call, arguments)
            if self._patched is None:
                module, home = map(
                    self.loader.module,
                    (call.patch.module, self.loader.solution.homes[call.function]),
                )
                self._patched = Patched(module, call.patch, home)
            # Calls in one batch share their arguments, and a guess may well change them.
            arguments = pickle.loads(pickle.dumps(arguments))
            with self._patched.limited():
                return self._answer(call, arguments)
        except self._catch as error:
            return Reply(crash=self._crash(error))

    def own_frames(self, stack: Iterable[tuple[FrameType, int]]) -> tuple[Place, ...]:
        """The learner's part of a stack, with a recursion's repeats shown once."""
        frames = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in stack]
        places = (self._place(*frame) for frame in reversed(dict.fromkeys(reversed(frames))))
        return tuple(filter(None, places))[-MAX_FRAMES:]

    def _place(self, path: str | None, line: int | None, function: str) -> Place | None:
        if path == PATCH_FILE and self._patched:
            return Place(path, line or 1, text=self._patched.line(line or 1))
        for module, source in self.loader.solution.modules.items():
            if source.path == path and not module.startswith(KIT_MODULE):
                return source.place(line or 1, function)
        return None

    def _answer(self, call: Call, arguments: list[Any]) -> Reply:
        function = self.loader.function(call.function)
        if call.load_only:
            return Reply()
        if call.in_place:
            arguments = [_refill(*pair) for pair in zip(self._arguments, arguments, strict=True)]
        self._arguments = arguments
        before = list(map(fingerprint, arguments))
        if call.each_row:
            *fixed, rows = arguments
            value = [function(*fixed, row) for row in rows]
        elif call.script:
            *steps, last = call.script.split("\n")
            names = dict(zip(call.arguments, arguments, strict=True), **{call.function: function})
            exec("\n".join(steps), names)
            value = eval(last, names)
        else:
            value = function(*arguments, **call.keywords)
        after = list(map(fingerprint, arguments))
        flattener = Flattener()
        flat = flattener.flatten(value)
        previous, self._containers = self._containers, flattener.containers
        return Reply(
            flat,
            changed=tuple(compress(call.arguments, map(operator.ne, before, after))),
            shared=not previous.keys().isdisjoint(flattener.containers),
        )

    def _crash(self, error: BaseException) -> Crash:
        error = self.loader.cause_of(error)
        stack = list(traceback.walk_tb(error.__traceback__))
        frames = self.own_frames(stack)
        if isinstance(error, SyntaxError):
            place = self._place(error.filename, error.lineno, "<module>")
            detail = f"{type(error).__name__}: {error.msg}"
            return Crash("syntax", detail, (place,) if place else frames, error=error)
        kind = next((kind for cause, kind in _KINDS.items() if isinstance(error, cause)), None)
        if isinstance(error, Refused):
            return Crash(error.kind, error.detail, frames)
        if isinstance(error, NotImplementedError) and frames and self._is_stub(frames[-1].function):
            return Crash("not_started", frames[-1].function, frames)
        if isinstance(error, OSError):
            trail = [*(frame.f_code.co_filename for frame, _ in stack), *(f.text for f in frames)]
            kind = "processes" if _STARTS_PROCESSES.search(" ".join(trail)) else None
        return Crash(kind or "exception", _describe(error), frames, error=error)

    def _is_stub(self, method: str) -> bool:
        solution = self.loader.solution
        classes = (d.node for name in solution.written if (d := solution.definition(name)))
        return any(m.name == method and is_placeholder(m) for c in classes for m in to_write(c))


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")[:500]
    except Exception:  # an exception of the learner's own may fail to describe itself
        return type(error).__name__


def _refill(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        old.clear()
        old.update(new)
    elif isinstance(old, list | np.ndarray):
        old[:] = new
    else:
        return new
    return old
