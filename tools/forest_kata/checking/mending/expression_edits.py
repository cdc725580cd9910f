"""Edits within a line that no pattern can state: another name, key, number or order."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from forest_kata.checking.mending.code import IMPORTS, Code, Edit, Located, Scope, Splice
from forest_kata.checking.mending.rewriting import together
from forest_kata.runner.flattening import TREE_KEYS

type Change = tuple[str, float, str]
"""A bug's id, its rank, and the new text of a node."""


def expression_edits(code: Code, scope: Scope) -> Iterator[Edit]:
    parts = scope.parts
    reads = Counter(p.id for p in parts if isinstance(p, ast.Name) and type(p.ctx) is ast.Load)
    callees = {part.func for part in parts if isinstance(part, ast.Call)}
    alike = defaultdict(list)
    for default in scope.node.args.defaults:
        if getattr(default, "value", None):
            yield from (
                Edit("wrong_number", 0.5, default.lineno, code.replacing(default, new))
                for new in ("0", "None")
            )
    settings = [s.node.value for s in code.statements if isinstance(s.node, ast.Assign)]
    for node in (*parts, *(value for value in settings if isinstance(value, ast.Constant))):
        yield from _swaps(code, node)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.BinOp | ast.Constant):
            for name in scope.variables:
                splice = Splice(*code.span(node.slice), name)
                yield Edit(
                    "wrong_number", 3 + isinstance(node.slice, ast.Constant), node.lineno, (splice,)
                )
        if not isinstance(node, ast.expr):
            continue
        if isinstance(node, ast.Name):
            changes = _names(code, scope, node, reads, node in callees)
        else:
            changes = (
                _constants(scope, node.value)
                if isinstance(node, ast.Constant)
                else _less(code, node)
            )
        for bug, rank, new in changes:
            splices = (
                (Splice(*code.span(node), new),)
                if isinstance(node, ast.Name)
                else code.replacing(node, new)
            )
            alike[code.text_of(node), new].append(Edit(bug, rank, node.lineno, splices))
    for edits in alike.values():
        yield from edits
        if edits[0].rank < 3:
            yield from together(edits)


def _names(
    code: Code, scope: Scope, node: ast.Name, reads: Counter[str], called: bool
) -> Iterator[Change]:
    name = node.id
    if isinstance(node.ctx, ast.Store):
        for other in () if reads[name] or name == "_" else scope.variables:
            if other != name:
                yield "wrong_variable", 2 if _are_akin(scope, name, other) else 4, other
        return
    if name in scope.variables:
        stale = _is_stale(scope, node)
        for other in scope.variables if not called else ():
            if other != name:
                unused = not reads[other] and other not in scope.parameters.values()
                yield (
                    "wrong_variable",
                    4 - 1.5 * _are_akin(scope, name, other) - 1.5 * max(stale, unused),
                    other,
                )
        yield "off_by_one", 5, f"{name} + 1"
    elif name not in code.globals:
        if name in IMPORTS:
            yield "unknown_name", 0.5, name  # an edit that holds the name brings its import
        known = sorted({*scope.variables, *code.globals, *IMPORTS})
        yield from (("unknown_name", 0.7, other) for other in get_close_matches(name, known, 3))
        yield from (("unknown_name", 1.5, other) for other in scope.variables)
    elif not called and name not in ("np", "numpy"):
        for other in scope.variables:
            is_function = name in IMPORTS or name in code.source.outline.functions
            yield (
                ("not_called", 2, f"{name}({other})")
                if is_function
                else ("wrong_variable", 2, other)
            )


def _are_akin(scope: Scope, name: str, other: str) -> bool:
    """Whether they are spelt alike, or one is set from the other, as in `best = j`."""
    if {name, other} in scope.copies:
        return True
    words = [set(re.findall(r"[A-Za-z][a-z]*", each)) for each in (name, other)]
    return bool(words[0] & words[1]) or SequenceMatcher(None, name, other).ratio() > 0.55


def _is_stale(scope: Scope, node: ast.Name) -> bool:
    """Whether a loop that set it has ended, or it belongs to an outer function, or has a copy."""
    own = {argument.arg for argument in scope.node.args.args}
    for part in scope.parts:
        if (
            isinstance(part, ast.Assign)
            and getattr(part.value, "id", None) == node.id
            and node.id in own
        ):
            return part.lineno < node.lineno
        if isinstance(part, ast.For) and (part.end_lineno or 0) < node.lineno:
            each_pass = (part.target, *(t for s in part.body for t in getattr(s, "targets", ())))
            if any(getattr(name, "id", None) == node.id for t in each_pass for name in ast.walk(t)):
                return True
    return node.id in scope.parameters.values() and node.id not in own


def _constants(scope: Scope, value: object) -> Iterator[Change]:
    if isinstance(value, str):
        opposite = {"left": "right", "right": "left"}.get(value)
        for key in TREE_KEYS:
            if key == opposite:
                yield "wrong_side", 1, f'"{key}"'
            elif key != value:
                yield "wrong_key", 3 if value in TREE_KEYS else 1, f'"{key}"'
    elif isinstance(value, bool):
        yield "wrong_value", 1, str(not value)
    elif isinstance(value, int | float):
        near = {int(value) + 1, int(value) - 1, 0, 2} if value == int(value) else {0, 1e-12}
        yield from (("wrong_number", 1 + (value in (0, 1)), str(n)) for n in sorted(near - {value}))
    if value is None or type(value) in (int, float):
        for name in scope.variables:
            yield "wrong_value", 2.5 if name in scope.parameters.values() else 5, name


def _less(code: Code, node: ast.expr) -> Iterator[Change]:
    """The expression without one of its steps."""
    kept: list[Located] = []
    match node:
        case ast.Call(func=callee, args=arguments, keywords=keywords):
            kept = [*arguments[:1], *([callee.value] if isinstance(callee, ast.Attribute) else [])]
            given: list[Located] = [*arguments, *keywords]
            for dropped in given[1:]:
                rest = ", ".join(code.text_of(each) for each in given if each is not dropped)
                yield (
                    "needless_step",
                    2 if dropped in keywords else 4,
                    f"{code.text_of(callee)}({rest})",
                )
        case ast.BinOp(left=left, right=right):
            kept = [left, right]
        case ast.IfExp(body=one, orelse=other):
            kept = [one, other]
        case ast.Subscript(value=whole, ctx=ast.Load()):
            yield "needless_step", 4, code.text_of(whole)
        case ast.BoolOp(op=op, values=values):
            word = " and " if isinstance(op, ast.And) else " or "
            for dropped in values:
                yield (
                    "wrong_condition",
                    1.5,
                    word.join(code.text_of(v) for v in values if v is not dropped),
                )
        case ast.ListComp(generators=[ast.comprehension(iter=items, ifs=[_])]):
            kept = [items]
    converts = isinstance(node, ast.Call) and code.text_of(node.func).endswith(_CONVERSIONS)
    for part in kept:
        if code.text_of(part) not in ("np", "numpy"):
            yield "needless_step", 1 if converts else 3.5, code.text_of(part)


_CONVERSIONS = (
    "round",
    "int",
    "float",
    "str",
    "abs",
    "bool",
    "astype",
    "copy",
    "set",
    "unique",
    "sort",
    "sorted",
    "reversed",
    "float32",
)


def _swaps(code: Code, node: ast.AST) -> Iterator[Edit]:
    items: list[ast.expr] = []
    bug, rank = "wrong_order", 2.0
    match node:
        case ast.Tuple(elts=items, ctx=ast.Store()):
            is_pair = "best_split" in code.lines[node.lineno - 1] and len(items) == 2
            bug, rank = "pair_misread" if is_pair else bug, 1
        case ast.Call(args=items):
            bug, rank = "wrong_arguments", 1.5 if len(items) == 2 else 2.5
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Dict(values=items):
            pass
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other, op=ast.Sub()):
            items = [one, other]
    for a, b in pairwise(items):
        splices = Splice(*code.span(a), code.text_of(b)), Splice(*code.span(b), code.text_of(a))
        yield Edit(bug, rank, a.lineno, splices)
