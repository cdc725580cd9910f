"""Makes a solution of the cells that a notebook's kernel has run."""

import re
from collections.abc import Sequence

from forest_kata.course.stages import EXERCISE_OF
from forest_kata.course.stubs import stub_parts
from forest_kata.runner.finding import assemble
from forest_kata.runner.notebooks import Line, cell_lines
from forest_kata.runner.outline import outline
from forest_kata.runner.solution import Solution
from forest_kata.runner.source import KERNEL, Source
from forest_kata.runner.statements import Definition

_ONLY_ASKS = re.compile(r"\s*(check|hint)\(.*\)\s*")


def solution_as_run(history: Sequence[str]) -> Solution:
    """`history` has each run's text, at the number that the notebook shows beside its cell."""
    last_runs = {text: n for n, text in enumerate(history) if not _ONLY_ASKS.fullmatch(text)}
    lines: list[Line] = []
    defined: set[str] = set()
    for number in sorted(last_runs.values(), reverse=True):
        lines[:0] = _without_redefined(cell_lines({number: history[number]}), defined)
    waiting = dict.fromkeys(home for name, home in EXERCISE_OF.items() if name not in defined)
    stubs = "\n".join(stub_parts(exercise)[1] for exercise in waiting)
    return assemble([Source.from_lines(KERNEL, cell_lines({0: stubs}) + lines)])


def _without_redefined(cell: list[Line], defined: set[str]) -> list[Line]:
    """Only a function's last version counts, even a broken one. Adds this cell's to `defined`."""
    statements = outline("\n".join(line.text for line in cell), KERNEL).statements
    functions = [s for s in statements if isinstance(s.node, Definition | None) and s.binds]
    old = {n for s in functions if s.binds <= defined for n in range(s.first, s.last + 1)}
    defined.update(*(function.binds for function in functions))
    return [line for number, line in enumerate(cell, start=1) if number not in old]
