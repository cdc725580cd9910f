"""Edits of whole statements: one dropped, kept, returned, added or moved across a loop's edge."""

import ast
import re
from collections.abc import Iterator, Sequence

from forest_kata.checking.mending.code import Code, Edit, Scope, Splice
from forest_kata.runner.statements import is_docstring

Loop = ast.For | ast.While
type Change = tuple[str, float, ast.stmt, tuple[Splice, ...]]
"""A bug's id, its rank, the statement to point at, and how to correct it."""


def statement_edits(code: Code, scope: Scope) -> Iterator[Edit]:
    changes = [*_at_the_edges(code, scope)]
    for owner in (scope.node, *scope.parts):
        for block in (getattr(owner, "body", None), getattr(owner, "orelse", None)):
            if isinstance(block, list):
                for node in block:
                    if not (is_docstring(node) or isinstance(node, ast.FunctionDef)):
                        changes += _changed(code, scope, node)
                changes += _moved(code, block)
    for bug, rank, node, splices in changes:
        yield Edit(bug, rank, node.lineno, splices)


def _changed(code: Code, scope: Scope, node: ast.stmt) -> Iterator[Change]:
    text, start = code.text_of(node), code.span(node)[0]

    def becomes(bug: str, rank: float, new: str) -> Change:
        return bug, rank, node, code.replacing(node, new)

    def dropped(bug: str, rank: float) -> Change:
        return bug, rank, node, (Splice(*code.span(node), "pass"),)

    if not isinstance(node, Loop | ast.Pass) and not text.startswith(("print(", "elif")):
        yield (
            dropped("wrong_jump", 1) if isinstance(node, ast.Break) else dropped("needless_step", 2)
        )
    match node:
        case ast.Break() | ast.Return() if _is_in_a_loop(scope, node):
            yield "wrong_jump", 0.9, node, (Splice(*code.span(node), "continue"),)
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, shown])):
            yield becomes("result_dropped", 2, f"return {code.text_of(shown)}")
        case ast.Expr(value=value):
            yield becomes("result_dropped", 1, f"return {text}")
            for name in scope.variables:
                yield becomes(
                    "result_dropped",
                    0.3 if f"({name}" in text else 1 if name in text else 3,
                    f"{name} = {text}",
                )
        case ast.If(test=test, body=body, orelse=orelse):
            if not orelse:
                yield "wrong_jump", 2, node, (Splice(start, start + 2, "while"),)
            yield "wrong_condition", 3, node, (Splice(*code.span(test), "True"),)
            yield "needless_step", 3, node, (Splice(*code.span(test), "False"),)
            given = {*scope.parameters.values(), *(a.arg for a in scope.node.args.args)}
            for part in ast.walk(test):
                if isinstance(part, ast.Compare) and isinstance(
                    part.ops[0], ast.Gt | ast.GtE | ast.Lt | ast.LtE
                ):
                    # Without a margin, as in `gain > best + 1e-12`.
                    sides = (
                        getattr(side, "left", side) for side in (part.left, part.comparators[0])
                    )
                    one, other = map(code.text_of, sides)
                    for new in (f"{other} = {one}", f"{one} = {other}"):
                        if re.match(r"[A-Za-z_]\w* =", new) and new.split()[0] not in given:
                            yield "best_not_updated", 1.5, body[0], code.inserting(body[0], new)
        case ast.For(iter=ast.Call(args=[ast.Constant()]) as counted):
            yield "wrong_jump", 2, node, (Splice(start, code.span(counted)[1], "while True"),)
        case ast.Assign(targets=[ast.Subscript(value=table, slice=key)], value=value):
            table_text, key_text = code.text_of(table), code.text_of(key)
            yield becomes(
                "wrong_collection", 3, f"{table_text}.setdefault({key_text}, {code.text_of(value)})"
            )
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield becomes("wrong_value", 4, f"{name} += {code.text_of(value)}")
            yield becomes("result_dropped", 4, f"return {code.text_of(value)}")
            if isinstance(value, ast.Call) and code.text_of(value.func) == "best_split":
                for other in _unknown_names(code, scope):
                    yield becomes("pair_misread", 1, f"{other}, {text}")
    for name in scope.parameters.values():
        changes = (
            rf"{name}\[.*\] *[-+*]?=[^=]|.*\b{name}\.(sort|pop|reverse|remove)\(|while {name}\b"
        )
        if re.match(changes, text.partition("\n")[0]):
            yield "changes_arguments", 3, node, code.inserting(node, f"{name} = {name}.copy()")


def _at_the_edges(code: Code, scope: Scope) -> Iterator[Change]:
    function = scope.node
    first = next((node for node in function.body if not is_docstring(node)), function.body[0])
    last = function.body[-1]
    if not isinstance(last, ast.Return):
        end = code.offset((last.end_lineno or last.lineno) + 1) - 1
        for name in scope.variables:
            yield (
                "missing_return",
                2,
                last,
                (Splice(end, end, f"\n{_indent(code, last)}return {name}"),),
            )
    for argument, default in zip(
        function.args.args[::-1], function.args.defaults[::-1], strict=False
    ):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            fresh = f"{argument.arg} = {code.text_of(default)}"
            yield "remembers", 0.5, function, code.inserting(first, fresh)
    for statement in code.statements:
        if isinstance(shared := statement.node, ast.Assign) and isinstance(
            shared.value, ast.List | ast.Dict
        ):
            yield "remembers", 1, shared, code.inserting(first, code.text_of(shared))


def _moved(code: Code, block: list[ast.stmt]) -> Iterator[Change]:
    for at, outer in enumerate(block):
        if not isinstance(outer, Loop | ast.If) or outer.body[0].lineno == outer.lineno:
            continue
        rank = 1.5 if isinstance(outer, Loop) else 3
        inside = outer.orelse or outer.body
        if len(inside) > 1:
            yield "wrong_place", rank, inside[-1], _shifted(code, inside[-1:], outer)
        for count in (1, 2, 3):
            if len(following := block[at + 1 : at + 1 + count]) == count:
                yield (
                    "wrong_place",
                    rank + count - 1,
                    following[0],
                    _shifted(code, following, inside[-1]),
                )
        if isinstance(outer, Loop):
            for node in block[:at]:
                if isinstance(node, ast.Assign):
                    # Resetting a best-so-far on every pass can hide another bug, so is a long shot.
                    is_updated = ast.dump(node.targets[0]) in map(ast.dump, ast.walk(outer))
                    yield "wrong_place", 2 + is_updated, node, _carried(code, [node], outer.body[0])
            resets = [
                node
                for node in outer.body[:-1]
                if isinstance(node, ast.Assign)
                and not any(isinstance(part, ast.Name) for part in ast.walk(node.value))
            ]
            for nodes in [*([node] for node in resets), *[resets] * (len(resets) > 1)]:
                yield "wrong_place", 1.5, nodes[0], _carried(code, nodes, outer)


def _shifted(code: Code, nodes: Sequence[ast.stmt], like: ast.stmt) -> tuple[Splice, ...]:
    """Give these statements the indentation of another."""
    old, new = _indent(code, nodes[0]), _indent(code, like)
    lines = range(nodes[0].lineno, (nodes[-1].end_lineno or 0) + 1)
    starts = [code.offset(line) for line in lines if code.lines[line - 1].startswith(old)]
    return tuple(Splice(start, start + len(old), new) for start in starts)


def _carried(code: Code, nodes: Sequence[ast.stmt], to: ast.stmt) -> tuple[Splice, ...]:
    gone = (Splice(*code.span(node), "pass") for node in nodes)
    return *gone, *code.inserting(to, "; ".join(map(code.text_of, nodes)))


def _indent(code: Code, node: ast.stmt) -> str:
    line = code.lines[node.lineno - 1]
    return line[: len(line) - len(line.lstrip())]


def _is_in_a_loop(scope: Scope, node: ast.stmt) -> bool:
    return any(node in ast.walk(part) for part in scope.parts if isinstance(part, Loop))


def _unknown_names(code: Code, scope: Scope) -> list[str]:
    names = {part.id for part in scope.parts if isinstance(part, ast.Name)}
    return sorted(names - code.globals - set(scope.variables))
