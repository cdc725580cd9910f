"""Finds code that is the same apart from names, comments and layout. It never changes a score."""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import EXERCISE_OF
from forest_kata.runner.solution import Solution, read_solution
from forest_kata.runner.statements import is_remark

LONG_FUNCTION = 150  # parts of the syntax tree. A usual predict_tree has under 100, a grow over 300
_PEERS_NAMED = 3
_NAMING_FIELDS = {"id", "arg", "name"}
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "kind", "ctx", "simple", "type_params"}


def shapes_of(solution: Solution) -> dict[str, str]:
    """For each function, its size and a hash of its structure, as "size:hash"."""
    found = {}
    for function in solution.written:
        if function in solution.homes:
            nodes = [
                statement.node for statement in solution.source_of(function).outline.statements
            ]
            with suppress(RecursionError):
                if parts := _structure(nodes, function):
                    digest = hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
                    found[function] = f"{len(parts)}:{digest}"
    return found


def likeness_flags(students: Sequence[tuple[str, Mapping[str, str]]]) -> list[list[str]]:
    """Each is a name and its shapes. Only long functions are compared: many share the short."""
    reference = shapes_of(read_solution(SOLUTIONS))
    owners = defaultdict(list)
    for number, (_, theirs) in enumerate(students):
        for shape in theirs.values():
            owners[shape].append(number)

    def flags(number: int) -> Iterator[str]:
        _, theirs = students[number]
        if copied := [f for f, shape in theirs.items() if shape == reference.get(f)]:
            yield f"same as the reference: {', '.join(sorted(copied))}"
        for function, shape in theirs.items():
            is_long = int(shape.partition(":")[0]) >= LONG_FUNCTION
            if is_long and len(owners[shape]) > 1 and function not in copied:
                peers = [n for n in owners[shape][: _PEERS_NAMED + 1] if n != number][:_PEERS_NAMED]
                names = ", ".join(students[n][0] for n in peers)
                more = len(owners[shape]) - 1 - len(peers)
                yield f"same {function} as {names}" + (f" and {more} more" if more else "")

    return [list(flags(number)) for number in range(len(students))]


def _structure(nodes: Sequence[ast.stmt | None], function: str) -> list[object]:
    """The function and the helpers that it uses, with each name replaced by a number."""
    defined = {n.name: n for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    numbers: dict[str, int] = {}
    waiting = [defined[function]] if function in defined else []

    def parts(node: object, field: str = "") -> Iterator[object]:
        if isinstance(node, list):
            yield from (part for item in node if not is_remark(item) for part in parts(item))
            yield "end"
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield from parts(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            yield type(node).__name__
            for name, value in ast.iter_fields(node):
                if name not in _IGNORED_FIELDS:
                    yield from parts(value, name)
        elif isinstance(node, str) and field in _NAMING_FIELDS:
            if node in defined and node not in numbers and node not in EXERCISE_OF:
                waiting.append(defined[node])
            yield numbers.setdefault(node, len(numbers))
        else:
            yield hex(node) if type(node) is int else repr(node)

    return [part for definition in waiting for part in parts(definition)]
