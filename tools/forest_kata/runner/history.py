"""Makes a solution of the cells that a notebook's kernel has run."""

import re
from collections.abc import Sequence

from forest_kata.course.stages import EXERCISE_OF
from forest_kata.course.stubs import stub_parts
from forest_kata.runner.notebooks import cell_lines
from forest_kata.runner.solution import Solution, assemble
from forest_kata.runner.source import KERNEL, Source


def solution_as_run(history: Sequence[str]) -> Solution:
    """`history` has each run's text, at the number that the notebook shows beside its cell."""
    cells: dict[int, str] = {}
    defined: set[str] = set()
    first_run = {text: number for number, text in reversed(list(enumerate(history)))}
    for number, text in reversed(list(enumerate(history))):
        names = set(re.findall(r"(?m)^(?:def|class) +(\w+)", text))
        # Only a function's last version counts, and running the imports again must not undo one.
        is_repeated_import = first_run[text] != number and "import " in text
        if not names <= defined or not (names or is_repeated_import):
            cells[number] = text
        defined |= names
    waiting = dict.fromkeys(home for name, home in EXERCISE_OF.items() if name not in defined)
    cells[0] = "\n".join(stub_parts(exercise)[1] for exercise in waiting)
    return assemble([Source.from_lines(KERNEL, cell_lines(dict(sorted(cells.items()))))])
