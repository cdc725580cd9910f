"""Makes a solution of the cells that a notebook's kernel has run."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from forest_kata.course.stages import EXERCISE_OF
from forest_kata.course.stubs import stub_parts
from forest_kata.errors import KataError
from forest_kata.runner.finding import assemble
from forest_kata.runner.notebooks import SourceLine, cell_lines
from forest_kata.runner.solution import Solution
from forest_kata.runner.source import KERNEL, Source
from forest_kata.runner.statements import Definition, statements_of

_ONLY_ASKS = re.compile(r"\s*(check|hint)\(.*\)\s*")


def solution_as_run(history: Sequence[str]) -> Solution:
    """`history` has each run's text, at the number that the notebook shows beside its cell."""
    last_runs = {text: n for n, text in enumerate(history) if not _ONLY_ASKS.fullmatch(text)}
    newest_first: list[list[SourceLine]] = []
    defined: set[str] = set()
    for number in sorted(last_runs.values(), reverse=True):
        lines, functions = _read_cell(number, history[number])
        # Only a function's last version counts, even a broken one.
        old = {n for names, numbers in functions if names <= defined for n in numbers}
        newest_first.append([line for n, line in enumerate(lines, start=1) if n not in old])
        defined.update(*(names for names, _ in functions))
    waiting = dict.fromkeys(home for name, home in EXERCISE_OF.items() if name not in defined)
    stubs = cell_lines({0: "\n".join(stub_parts(exercise)[1] for exercise in waiting)})
    try:
        return assemble([Source.from_lines(KERNEL, [*chain(stubs, *reversed(newest_first))])])
    except ValueError as error:
        advice = "Restart the kernel, and run the kata's cells again."
        raise KataError(f"This session is too long to check: {error}. {advice}") from None


@cache
def _read_cell(
    number: int, text: str
) -> tuple[list[SourceLine], list[tuple[frozenset[str], range]]]:
    """Its lines, and the names and line numbers of each function."""
    lines = cell_lines({number: text})
    statements = statements_of("\n".join(line.text for line in lines), KERNEL)
    functions = (s for s in statements if isinstance(s.node, Definition | None) and s.binds)
    return lines, [(s.binds, range(s.first, s.last + 1)) for s in functions]
