"""Makes exercise files from the solutions, so that a signature and its rules are written once."""

import ast
import re
from functools import cache

from forest_kata.course.paths import ORIGINALS
from forest_kata.course.stages import EXERCISE_OF, STAGES, Stage

_PLACEHOLDER = "    raise NotImplementedError  # replace this line with your code\n"

# How to take one stage's work back out of a reference that earlier stages share.
_WITHOUT = {
    "gini": (
        r"    feature = max\(.*\n",
        "    # This takes the first feature that gains anything, which is not good enough.\n"
        "    feature = next((j for j in features if splits[j][1] > 0), 0)\n",
    ),
    "subsets": (r"    if max_features is not None:\n(        .*\n)+", ""),
}


def solution_text(exercise: str) -> str:
    """The reference as it would stand in kata/, building on the learner's other files."""
    text = (ORIGINALS / f"{exercise}.py").read_text(encoding="utf-8")
    return re.sub(r"\n?\nfrom \.(?=\w)", "\nfrom kata.", text)


@cache
def stub_text(exercise: str) -> str:
    text = solution_text(exercise)
    lines = text.splitlines(keepends=True)
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in EXERCISE_OF:
            for function in reversed(to_write(node)):
                lines[function.body[0].end_lineno : function.end_lineno] = [
                    f"{' ' * function.col_offset}{_PLACEHOLDER}"
                ]
    return "".join(lines)


def stub_parts(exercise: str) -> tuple[list[str], str]:
    """A stub's imports, and the code below them."""
    text = stub_text(exercise)
    imports = [n for n in ast.parse(text).body if isinstance(n, ast.Import | ast.ImportFrom)]
    code = "\n".join(text.splitlines()[imports[-1].end_lineno if imports else 0 :]).strip()
    return list(map(ast.unparse, imports)), code


def to_write(node: ast.AST | None) -> list[ast.FunctionDef]:
    """A function itself, or a class's methods but for those such as `__init__`."""
    parts = node.body if isinstance(node, ast.ClassDef) else [node]
    return [part for part in parts if isinstance(part, ast.FunctionDef) and part.name[:2] != "__"]


def starting_text(exercise: str, start: Stage) -> str:
    """The file with the work of the stages before `start` done, and no more."""
    stages = [stage for stage in STAGES.values() if stage.exercise == exercise]
    if stages[0].number >= start.number:
        return stub_text(exercise)
    text = solution_text(exercise)
    for stage in stages:
        if stage.number >= start.number and stage.id in _WITHOUT:
            text = re.sub(*_WITHOUT[stage.id], text)
    return text
