"""Applies an exercise's `Rewrite`s to a function, wherever they match."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product

from forest_kata.checking.mending.code import Code, Edit, Located, Scope
from forest_kata.exercises.common.mending import BEFORE, TEST, TRUTH, VALUE, Rewrite

_SLOTS = ("A", "B", "C", "D", "E", "F")
_LOOSE = ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.Lambda | ast.UnaryOp
_WORD = re.compile(r"\*R|(?<![.'\"\w])[A-Za-z_]\w*(?!=[^=])\b")
_PARAMETER = re.compile(r"x|X|y|max_depth|max_features|rng|depth")


def rewritten(code: Code, scope: Scope, rewrites: Sequence[Rewrite]) -> Iterator[Edit]:
    places = _places(scope.parts)
    for rewrite in rewrites:
        special = rewrite.find in (VALUE, TEST, TRUTH, BEFORE)
        alike: dict[tuple[str, ...], list[Edit]] = defaultdict(list)
        for node in places[rewrite.find if special else type(_pattern(rewrite.find))]:
            if rewrite.near and not re.search(rewrite.near, _lines(code, node)):
                continue
            found: dict[str, list[Located]] = {"A": [node]} if special else {}
            if not (special or _matches(_pattern(rewrite.find), node, found, scope)):
                continue
            for put in rewrite.put.split(" | "):
                for holes in product(
                    scope.variables, repeat=len({"N", "M"} & {*_WORD.findall(put)})
                ):
                    if (new := _filled(put, code, scope, found, holes)) is None:
                        continue
                    splice = code.inserting if rewrite.find == BEFORE else code.replacing
                    if new != code.text_of(node):
                        rank = rewrite.rank + _distance(code, node, holes)
                        alike[put, code.text_of(getattr(node, "func", node)), *holes].append(
                            Edit(rewrite.bug, rank, node.lineno, splice(node, new))
                        )
        for edits in alike.values():
            yield from edits
            if rewrite.find != BEFORE:
                yield from together(edits)


def together(edits: Sequence[Edit]) -> Iterator[Edit]:
    """The same slip is often made twice, as in both of a function's calls to itself."""
    if 1 < len(edits) <= 4 and not any(a.clashes_with(b) for a, b in combinations(edits, 2)):
        splices = tuple(splice for edit in edits for splice in edit.splices)
        yield Edit(edits[0].bug, edits[0].rank + 0.5, edits[0].line, splices)


def _lines(code: Code, node: Located) -> str:
    last = node.lineno if hasattr(node, "body") and isinstance(node, ast.stmt) else node.end_lineno
    return " ".join(line.partition("#")[0].strip() for line in code.lines[node.lineno - 1 : last])


def _distance(code: Code, node: Located, holes: tuple[str, ...]) -> float:
    """A variable that is already on the line, or just above it, is the likeliest to be meant."""
    on, above = _lines(code, node), " ".join(code.lines[max(0, node.lineno - 5) : node.lineno])
    return sum(
        0 if re.search(rf"\b{name}\b", on) else 0.7 if re.search(rf"\b{name}\b", above) else 1.5
        for name in holes
    )


def _places(parts: list[ast.AST]) -> dict[object, list[Located]]:
    places: dict[object, list[Located]] = defaultdict(list)
    for node in parts:
        if isinstance(node, ast.stmt):
            places[BEFORE].append(node)
        elif isinstance(node, ast.expr) and type(getattr(node, "ctx", None)) is not ast.Store:
            places[type(node)].append(node)
        match node:
            case ast.Assign(value=v) | ast.Return(value=v) | ast.AnnAssign(value=v) if v:
                places[VALUE] += [v, *getattr(v, "elts", ())]
            case ast.For(iter=v) | ast.comprehension(iter=v) | ast.ListComp(elt=v):
                places[VALUE].append(v)
            case ast.Call(func=ast.Attribute(attr="append"), args=[v]):
                places[VALUE].append(v)
            case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
                places[VALUE] += [keyword.value for keyword in keywords]
            case ast.Dict(values=values):
                places[VALUE] += values
            case ast.BoolOp(values=values):
                places[TEST] += values
            case ast.If(test=v) | ast.While(test=v) | ast.IfExp(test=v):
                places[TEST].append(v)
                places[VALUE] += [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
        if isinstance(node, ast.comprehension):
            places[TEST] += node.ifs
    verdicts = ast.Compare | ast.BoolOp | ast.UnaryOp
    places[TRUTH] = [test for test in places[TEST] if not isinstance(test, verdicts)]
    return places


@cache
def _pattern(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _matches(pattern: object, node: object, found: dict[str, list[Located]], scope: Scope) -> bool:
    """Notes in `found` what each letter of the pattern stands for."""
    name = getattr(pattern, "id", None) or (isinstance(pattern, ast.arg) and pattern.arg)
    if name in _SLOTS and isinstance(node, ast.expr | ast.arg) and not isinstance(node, ast.Slice):
        return ast.unparse(found.setdefault(str(name), [node])[0]) == ast.unparse(node)
    if isinstance(pattern, ast.Name):
        return getattr(node, "id", None) == scope.parameters.get(pattern.id, pattern.id)
    if type(pattern) is not type(node):
        return False
    if (
        isinstance(pattern, ast.Call)
        and isinstance(node, ast.Call)
        and "*R" in ast.unparse(pattern.args[-1] if pattern.args else pattern.func)
    ):
        fixed = len(pattern.args) - 1
        found["*R"] = [*node.args[fixed:], *node.keywords]
        return _matches(
            [pattern.func, *pattern.args[:fixed]], [node.func, *node.args[:fixed]], found, scope
        )
    if isinstance(pattern, ast.AST):
        fields = [field for field in pattern._fields if field not in ("ctx", "kind")]
        pattern, node = ([getattr(each, field) for field in fields] for each in (pattern, node))
    if isinstance(pattern, list) and isinstance(node, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_matches(a, b, found, scope) for a, b in pairs)
    return pattern == node


def _filled(
    put: str, code: Code, scope: Scope, found: dict[str, list[Located]], holes: tuple[str, ...]
) -> str | None:
    """None if it needs one of the stub's parameters that this function does not have."""
    names = scope.parameters | dict(zip("NM", holes, strict=False))
    if any(_PARAMETER.fullmatch(word) and word not in names for word in _WORD.findall(put)):
        return None

    def fill(word: re.Match[str]) -> str:
        if word[0] not in found:
            return names.get(word[0], word[0])
        text = ", ".join(map(code.text_of, nodes := found[word[0]]))
        around = put[: word.start()].rstrip()[-1:] + put[word.end() :].lstrip()[:1]
        is_loose = (
            word[0] != "*R"
            and isinstance(nodes[0], _LOOSE)
            and re.search(r"[~*/.-]|.\[|^\[$", around)
        )
        return f"({text})" if is_loose or any(isinstance(n, ast.NamedExpr) for n in nodes) else text

    put = put.replace("'", code.quote)
    return re.sub(r"(?<=\(), |, (?=\))|(?<=, ), ", "", _WORD.sub(fill, put))
