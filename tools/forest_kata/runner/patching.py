"""Tries an edited version of a function and stops it by counting if it runs away."""

import inspect
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from forest_kata.runner.calls import Patch
from forest_kata.runner.statements import LAZY_ANNOTATIONS

PATCH_FILE = "<patch>"
MAX_LOOP_STEPS = 500  # patches meet only tiny inputs
_STEP = "_forest_kata_pass"
_WHILE = re.compile(r"^([ \t]*)while\b( +\w+ *:=[^#\n]*(?=:))?", re.MULTILINE)


class Patched:
    """A module with a patch in it, until `undo`."""

    def __init__(self, module: ModuleType, patch: Patch, caller: ModuleType) -> None:
        for name in patch.names:
            getattr(module, name, None)
        self.patch = patch
        self._namespace, self._before = vars(module), dict(vars(module))
        self._caller = {} if caller is module else vars(caller)
        self._is_applied = False

    @contextmanager
    def limited(self) -> Iterator[None]:
        """For one call."""
        if not self._is_applied:
            counted = _WHILE.sub(_counted_while, self.patch.text)
            with warnings.catch_warnings(action="ignore"):
                exec(compile(counted, PATCH_FILE, "exec", LAZY_ANNOTATIONS), self._namespace)
            self._is_applied = True
            self._rebind(self._before, self._namespace)
        self._namespace[_STEP] = iter(range(1, MAX_LOOP_STEPS)).__next__
        usual_depth = sys.getrecursionlimit()
        sys.setrecursionlimit(_depth() + self.patch.call_depth)
        try:
            yield
        finally:
            sys.setrecursionlimit(usual_depth)

    def _rebind(self, old: dict[str, object], new: dict[str, object]) -> None:
        """A caller in another file holds on to the functions that it has imported."""
        swaps = {id(f): new[n] for n, f in old.items() if callable(f) and new.get(n, f) is not f}
        self._caller |= {n: swaps[id(f)] for n, f in self._caller.items() if id(f) in swaps}

    def undo(self) -> None:
        self._rebind(self._namespace, self._before)
        self._namespace.clear()
        self._namespace.update(self._before)

    def line(self, number: int) -> str:
        return "".join(self.patch.text.split("\n")[number - 1 : number]).strip()


def _counted_while(loop: re.Match[str]) -> str:
    indent, assignment = loop.groups()
    return f"{indent}while {_STEP}() and " + (f"({assignment})" if assignment else "")


def _depth() -> int:
    frame, depth = inspect.currentframe(), 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth
