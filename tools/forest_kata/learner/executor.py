"""Calls a solution's functions in this process and notes what each call did."""

import operator
import random
import re
import traceback
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from forest_kata.learner.calls import Accident, AccidentKind, Call, Frame, Reply
from forest_kata.learner.importer import FunctionMissing, Importer, ReferenceImported
from forest_kata.learner.plain import Flattener, fingerprint
from forest_kata.learner.solution import Solution
from forest_kata.learner.source import Source

MAX_FRAMES = 8


class Refused(BaseException):
    """Raised in place of something that would wait for a person. `except Exception` misses it."""

    def __init__(self, kind: AccidentKind) -> None:
        self.kind = kind


_KINDS: dict[type[BaseException], AccidentKind] = {
    ReferenceImported: "reference",
    FunctionMissing: "missing",
    RecursionError: "recursion",
    MemoryError: "memory",
    SystemExit: "exit",
}


class Executor:
    def __init__(self, catch: tuple[type[BaseException], ...] = (Exception, SystemExit)) -> None:
        self._catch = catch
        self._importer: Importer | None = None
        self._sources: dict[str, Source] = {}
        self._arguments: list[Any] = []
        self._containers: dict[int, Any] = {}

    def load(self, solution: Solution) -> None:
        self.close()
        self._importer = Importer(solution)
        self._sources = {s.path: s for name, s in solution.modules.items() if name != "given"}
        self._containers = {}
        # Code that wrongly uses the global generators should still fail the same way each time.
        random.seed(0)
        np.random.seed(0)

    def close(self) -> None:
        if self._importer:
            self._importer.close()
            self._importer = None

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        replies = []
        for call in calls:
            # Copies, as another process would get, so that the caller's data is never at risk.
            replies.append(self.answer(replace(call, arguments=deepcopy(call.arguments))))
            if replies[-1].accident:
                break
        return replies

    def answer(self, call: Call) -> Reply:
        try:
            function = self.function(call.function)
            return Reply() if call.imports_only else self._answer(call, function)
        except self._catch as error:
            return Reply(accident=self._accident(error))

    def function(self, name: str) -> Any:
        assert self._importer is not None, "load a solution first"
        return self._importer.function(name)

    def own_frames(self, stack: Iterable[tuple[Any, int]]) -> tuple[Frame, ...]:
        """The learner's part of a stack, with a recursion's repeats shown once."""
        frames = (Frame(f.f_code.co_filename, line or 1, f.f_code.co_name) for f, line in stack)
        own = [frame for frame in frames if frame.path in self._sources]
        return tuple(reversed(dict.fromkeys(reversed(own))))[-MAX_FRAMES:]

    def _answer(self, call: Call, function: Any) -> Reply:
        arguments = list(call.arguments.values())
        if call.in_place:
            arguments = [_refill(*pair) for pair in zip(self._arguments, arguments, strict=True)]
        self._arguments = arguments
        before = list(map(fingerprint, arguments))
        if call.each_row:
            *fixed, rows = arguments
            value = [function(*fixed, row) for row in rows]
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

    def _on_line(self, error: Exception, name: str | None) -> bool:
        frames = self.own_frames(traceback.walk_tb(error.__traceback__))
        return any(name in re.split(r"\W+", self._sources[f.path].line(f.line)) for f in frames)

    def _accident(self, error: BaseException) -> Accident:
        if isinstance(error, NameError) and self._importer:
            # The name may be missing only because the statement that binds it was passed over.
            error = next((e for e in self._importer.skipped if self._on_line(e, error.name)), error)
        frames = self.own_frames(traceback.walk_tb(error.__traceback__))
        detail = traceback.format_exception_only(error)[-1].strip()[:500]
        accident = Accident("exception", detail, frames, error=error)
        if isinstance(error, Refused):
            return replace(accident, kind=error.kind)
        if isinstance(error, SyntaxError):
            where = [Frame(error.filename, error.lineno or 1, "<module>")] if error.filename else []
            return replace(accident, kind="syntax", frames=(*frames, *where))
        kind = next((kind for cause, kind in _KINDS.items() if isinstance(error, cause)), None)
        return replace(accident, kind=kind or "exception")


def _refill(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        old.clear()
        old.update(new)
    elif isinstance(old, list | np.ndarray):
        old[:] = new
    else:
        return new
    return old
