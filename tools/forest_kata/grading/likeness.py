"""Finds code that is the same apart from names, comments and layout. It never changes a score."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache

from forest_kata.course.stages import STANDING_ALONE
from forest_kata.files import digest
from forest_kata.runner.finding import read_reference
from forest_kata.runner.solution import Solution
from forest_kata.runner.statements import is_docstring

# Short functions match by chance. In parts of the syntax tree, a usual grow has over 300.
LONG_FUNCTION = 200
NEAR_COPY = 0.9  # the closest of 356 independent grows came to 0.81
_PEERS_NAMED = 3
_NAMING_FIELDS = {"id", "arg", "name"}
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "kind", "ctx", "simple", "type_params"}


def shapes_of(solution: Solution) -> dict[str, str]:
    """For each function, its size and a hash of its structure, as "size:hash"."""
    return {function: _shape(parts) for function, parts in _structures(solution).items()}


def copies_of_reference(solution: Solution) -> list[str]:
    """A flag, if a long function is the reference's with at most a few lines changed."""
    reference, copied = _reference(), []
    for function, parts in _structures(solution).items():
        ours = reference[function]
        if len(ours) >= LONG_FUNCTION and len(parts) < 2 * len(ours):
            # Without the names' numbers, which all move when a line is added or dropped.
            a, b = ([part for part in each if isinstance(part, str)] for each in (ours, parts))
            if SequenceMatcher(None, a, b, autojunk=False).ratio() >= NEAR_COPY:
                copied.append(function)
    return [f"same as the reference: {', '.join(sorted(copied))}"] if copied else []


def peer_flags(students: Sequence[tuple[str, Mapping[str, str]]]) -> list[list[str]]:
    """Each is a name and its shapes."""
    reference = set(map(_shape, _reference().values()))
    owners = defaultdict(list)
    for number, (_, theirs) in enumerate(students):
        for shape in theirs.values():
            owners[shape].append(number)

    def flags(number: int) -> Iterator[str]:
        for function, shape in students[number][1].items():
            is_long = int(shape.partition(":")[0]) >= LONG_FUNCTION
            if is_long and len(owners[shape]) > 1 and shape not in reference:
                peers = [n for n in owners[shape][: _PEERS_NAMED + 1] if n != number][:_PEERS_NAMED]
                names = ", ".join(students[n][0] for n in peers)
                more = len(owners[shape]) - 1 - len(peers)
                yield f"same {function} as {names}" + (f" and {more} more" if more else "")

    return [list(flags(number)) for number in range(len(students))]


def _shape(parts: list[object]) -> str:
    return f"{len(parts)}:{digest(ascii(parts).encode(), 16)}"


@cache
def _reference() -> dict[str, list[object]]:
    return _structures(read_reference())


def _structures(solution: Solution) -> dict[str, list[object]]:
    found = {}
    for function in solution.written:
        if function in solution.homes:
            nodes = [each.node for each in solution.source_of(function).outline.statements]
            with suppress(RecursionError):
                found[function] = _structure(nodes, function)
    return {function: parts for function, parts in found.items() if parts}


def _structure(nodes: Sequence[ast.stmt | None], function: str) -> list[object]:
    """The function and the helpers that it uses, with each name replaced by a number."""
    defined = {n.name: n for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    numbers: dict[str, int] = {}
    waiting = [defined[function]] if function in defined else []

    def parts(node: object, field: str = "") -> Iterator[object]:
        if isinstance(node, list):
            yield from (part for item in node if not _is_optional(item) for part in parts(item))
            yield "end"
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield from parts(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            yield type(node).__name__
            for name, value in ast.iter_fields(node):
                if name not in _IGNORED_FIELDS:
                    yield from parts(value, name)
        elif isinstance(node, str) and field in _NAMING_FIELDS:
            if node in defined and node not in numbers and node not in STANDING_ALONE:
                waiting.append(defined[node])
            yield numbers.setdefault(node, len(numbers))
        else:
            yield hex(node) if type(node) is int else repr(node)

    return [part for definition in waiting for part in parts(definition)]


def _is_optional(node: object) -> bool:
    """A docstring, or a guard against bad input. Right code is as right without it."""
    is_guard = isinstance(node, ast.If) and not node.orelse and isinstance(node.body[0], ast.Raise)
    return is_guard or is_docstring(node) or isinstance(node, ast.Assert)
