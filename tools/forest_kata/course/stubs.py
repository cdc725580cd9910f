"""Makes each exercise file from its solution, so that signature and rules are written once."""

import ast
import re

from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import EXERCISE_OF

_PLACEHOLDER = "    raise NotImplementedError  # replace this line with your code\n"


def solution_text(exercise: str) -> str:
    """The reference as it would stand in kata/, building on the learner's other files."""
    text = (SOLUTIONS / f"{exercise}.py").read_text(encoding="utf-8")
    return re.sub(r"\n?\nfrom \.(?=\w)", "\nfrom kata.", text)


def stub_text(exercise: str) -> str:
    return with_bodies(exercise, dict.fromkeys(EXERCISE_OF, _PLACEHOLDER))


def with_bodies(exercise: str, bodies: dict[str, str]) -> str:
    """The reference file, with the code under some functions' docstrings replaced."""
    text = solution_text(exercise)
    lines = text.splitlines(keepends=True)
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.FunctionDef) and node.name in bodies:
            lines[node.body[0].end_lineno : node.end_lineno] = [bodies[node.name]]
    return "".join(lines)
