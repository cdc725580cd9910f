"""Runs a solution where there are no processes to kill, and stops endless loops by counting."""

import ast
import builtins
import sys
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import chain, repeat
from types import CodeType
from unittest.mock import patch

from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.console import NoInput, Printed, refusing
from forest_kata.runner.executor import Executor
from forest_kata.runner.statements import Statement

STEPS = 500_000  # passes of any loop, for a call on a small input
_STEP = "_forest_kata_step"


class CountingExecutor(Executor):
    def __init__(self) -> None:
        super().__init__(catch=(BaseException,), compiled=_counted)
        self._printed = Printed()

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        stream = self._printed.stream
        console = {"stdout": stream, "stderr": stream, "stdin": NoInput()}
        with (
            patch.dict(vars(sys), console, breakpointhook=refusing("breakpoint")),
            patch.object(builtins, "input", refusing("input")),
        ):
            return super().run(calls)

    def answer(self, call: Call) -> Reply:
        steps = round(STEPS * call.effort**2)  # a right search for a split may be quadratic
        # An iterator, as its __next__ is several times as quick as a function that counts.
        stop = iter(refusing("time", f"{steps:,} steps"), None)
        setattr(builtins, _STEP, chain(repeat(True, min(steps, sys.maxsize)), stop).__next__)
        return replace(super().answer(call), printed=self._printed.take())


@lru_cache(maxsize=256)
def _counted(statement: Statement) -> CodeType:
    """The statement with a step counted in each pass of a loop, and in each call."""
    node = deepcopy(statement.node)
    for part in ast.walk(node) if node else ():
        step = ast.Call(ast.Name(_STEP, ast.Load()), [], [])
        if isinstance(part, ast.While | ast.For | ast.FunctionDef):
            part.body.insert(0, ast.copy_location(ast.Expr(step), part))
        elif isinstance(part, ast.comprehension):
            part.ifs.insert(0, step)
    return replace(statement, node=node and ast.fix_missing_locations(node)).code
