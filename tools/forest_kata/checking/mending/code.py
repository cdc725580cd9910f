"""A function's code with its helpers, and the edits that can be made to it."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from forest_kata.course.stages import EXERCISE_OF, HELPERS, STANDING_ALONE
from forest_kata.course.stubs import to_write
from forest_kata.exercises.common.mending import Mending
from forest_kata.runner.calls import Patch
from forest_kata.runner.solution import Solution, original_of
from forest_kata.runner.source import Source
from forest_kata.runner.statements import Statement, is_docstring

IMPORTS = {
    "np": "import numpy as np",
    "Counter": "from collections import Counter",
    **{module: f"import {module}" for module in ("numpy", "math", "random", "collections")},
    **{function: f"from kata.{home} import {function}" for function, home in EXERCISE_OF.items()},
    **{helper: f"from kata.given import {helper}" for helper in (*HELPERS, "NO_GAIN")},
}
Located = ast.expr | ast.stmt | ast.keyword | ast.arg


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    bug: str
    """The id in a bugs.toml for what it corrects."""
    rank: float
    line: int
    splices: tuple[Splice, ...]

    def clashes_with(self, other: "Edit") -> bool:
        return any(
            (a.start < b.end and b.start < a.end) or a == b
            for a in self.splices
            for b in other.splices
        )


type Edits = tuple[Edit, ...]


@dataclass(frozen=True)
class Scope:
    node: ast.FunctionDef
    parts: list[ast.AST]
    variables: list[str]
    parameters: dict[str, str]
    """What the stub's parameters are called here."""

    @cached_property
    def copies(self) -> list[set[str]]:
        """Each pair of names of which one is assigned to the other."""
        sides = [(p.targets[0], p.value) for p in self.parts if isinstance(p, ast.Assign)]
        sides += [
            pair
            for a, b in sides
            for pair in zip(getattr(a, "elts", ()), getattr(b, "elts", ()), strict=False)
        ]
        return [
            {a.id, b.id} for a, b in sides if isinstance(a, ast.Name) and isinstance(b, ast.Name)
        ]


class Code:
    def __init__(self, solution: Solution, function: str, elsewhere: str = "") -> None:
        """With `elsewhere`, it is the helpers that the function imports from that module."""
        self.solution, self.function = solution, function
        home = solution.homes[function]
        self.module = elsewhere or home
        self.source = solution.modules[self.module]
        self.text = self.source.text
        self.lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        outline = self.source.outline
        imported = [
            name for module, name in solution.imported_by(home, function) if module == elsewhere
        ]
        names = imported if all(imported) and "*" not in imported else outline.functions
        needed = outline.needed(names if elsewhere else [function], STANDING_ALONE - {function})
        self.statements = [s for s in needed if not s.is_import]
        self.bound = {name for statement in needed for name in statement.binds}
        self.quote = max("\"'", key=self.text.count)
        self.globals = {*outline.definitions, *vars(builtins)}

    @cached_property
    def scopes(self) -> list[Scope]:
        stub, *_ = to_write(original_of(self.function).outline.definitions[self.function].node)
        usual = [argument.arg for argument in stub.args.args]
        return [
            scope
            for statement in self.statements
            if statement.node
            for scope in self._scopes(statement.node, usual, Scope(stub, [], [], {}))
        ]

    def _scopes(self, node: ast.AST, usual: list[str], outer: Scope) -> Iterator[Scope]:
        if isinstance(node, ast.FunctionDef):
            own = [argument.arg for argument in node.args.args]
            parts = list(_parts_of(node))
            stored = [
                part.id if isinstance(part, ast.Name) else part.arg
                for part in parts
                if isinstance(part, ast.arg) or type(getattr(part, "ctx", None)) is ast.Store
                if isinstance(part, ast.Name | ast.arg)
            ]
            variables = [v for v in dict.fromkeys([*own, *stored, *outer.variables]) if v != "_"]
            parameters = {name: name for name in usual if name in variables} | outer.parameters
            if node.name == self.function:
                parameters = dict(zip(usual, own, strict=False))
            yield (outer := Scope(node, parts, variables, parameters))
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                yield from self._scopes(child, usual, outer)

    def is_begun(self, mending: Mending) -> bool:
        """Whether it is no placeholder, and does more with the subject than hand it on."""
        if not self.scopes:  # it is a lambda, say, or Python cannot read it
            return True
        if mending.subject:
            return self._works_with(mending.subject)
        size = sum(isinstance(part, ast.expr) for scope in self.scopes for part in scope.parts)
        return size > mending.placeholder_size

    def _works_with(self, parameters: Sequence[str]) -> bool:
        own = {scope.node.name: scope.node.args.args for scope in self.scopes}
        for scope in self.scopes:
            calls = [
                p for p in scope.parts if isinstance(p, ast.Call) and ast.unparse(p.func) in own
            ]
            # A helper that takes one under another name may use it, for all we know.
            handed_on = {
                k.value for call in calls for k in call.keywords if k.arg in parameters
            } | {
                argument
                for call in calls
                for argument, taker in zip(call.args, own[ast.unparse(call.func)], strict=False)
                if taker.arg in parameters or ast.unparse(call.func) == scope.node.name
            }
            read = {getattr(part, "id", "") for part in scope.parts if part not in handed_on}
            if read & {scope.parameters.get(name) for name in parameters}:
                return True
        return False

    def offset(self, line: int, column: int = 0) -> int:
        """Python counts columns in bytes."""
        return (
            self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())
            if column
            else self._starts[line - 1]
        )

    def span(self, node: Located) -> tuple[int, int]:
        end = self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self.offset(node.lineno, node.col_offset), end

    def text_of(self, node: Located) -> str:
        return self.text[slice(*self.span(node))]

    def replacing(self, node: Located, new: str) -> tuple[Splice, ...]:
        """As little as possible, so that another edit can still be made within the node."""
        (start, end), old = self.span(node), self.text_of(node)
        if len(old) > 2 and old in new:
            before, _, after = new.partition(old)
            return tuple(
                s for s in (Splice(start, start, before), Splice(end, end, after)) if s.text
            )
        if len(new) > 2 and new in old:
            keep = start + old.index(new)
            return Splice(start, keep, ""), Splice(keep + len(new), end, "")
        head = _shared_start(old, new)
        tail = _shared_start(old[head:][::-1], new[head:][::-1])
        return (Splice(start + head, end - tail, new[head : len(new) - tail]),)

    def inserting(self, node: Located, statement: str) -> tuple[Splice, ...]:
        """Before another statement."""
        start = self.span(node)[0]
        indent = self.text[self.offset(node.lineno) : start]
        return (Splice(start, start, statement + ("; " if indent.strip() else f"\n{indent}")),)

    def patch(self, edits: Iterable[Edit], call_depth: int) -> Patch:
        """The edited statements alone, to be tried without loading the whole file again."""
        splices = [splice for edit in edits for splice in edit.splices]
        words = _words(splices)
        texts = self._imports(words)
        for statement in self.statements:
            start, end = self.offset(statement.first), self.offset(statement.last + 1)
            inside = [splice for splice in splices if start <= splice.start < end]
            texts.append(_spliced(self.text, [*inside, *self._docstrings[statement]], start, end))
        wanted = words & self.source.outline.definitions.keys() - self.bound
        return Patch(self.module, "\n".join(texts), call_depth, tuple(sorted(wanted)))

    def edited(self, edits: Iterable[Edit]) -> Solution:
        splices = sorted((s for edit in edits for s in edit.splices), key=lambda s: s[:2])
        origins = [*self.source.origins] or [(n + 1, None) for n in range(len(self.lines))]
        for start, end, text in reversed(splices):
            at = self.text.count("\n", 0, start)
            gone = self.text.count("\n", start, end)
            kept = origins[at + gone] if start == self._starts[at] else origins[at]
            origins[at : at + gone + 1] = [*[origins[at]] * text.count("\n"), kept]
        imports = self._imports(_words(splices))
        text = "\n".join([_spliced(self.text, splices, 0, len(self.text)), *imports])
        source = Source(self.source.path, text, (*origins, *origins[-1:] * len(imports)))
        return replace(self.solution, modules=self.solution.modules | {self.module: source})

    def is_in_helper(self, line: int) -> bool:
        helpers = (scope.node for scope in self.scopes if scope.node.name != self.function)
        return any(node.lineno <= line <= (node.end_lineno or 0) for node in helpers)

    def orphans(self, splices: Sequence[Splice]) -> bool:
        """Whether they remove a variable's last use or a call to a helper, where the bug may be."""
        if any(splice.text == "pass" for splice in splices):
            return False
        helpers = {scope.node.name for scope in self.scopes} - {self.function}
        return any(
            0 < self.reads[name] <= count or (count > 0 and name in helpers)
            for name, count in self.words_lost(splices).items()
        )

    def words_lost(self, splices: Sequence[Splice]) -> Counter[str]:
        lost = Counter(re.findall(r"\w+", " ".join(self.text[s.start : s.end] for s in splices)))
        lost.subtract(re.findall(r"\w+", " ".join(splice.text for splice in splices)))
        return lost

    @cached_property
    def reads(self) -> Counter[str]:
        """How often each of the author's own variables and helpers is used."""
        own = {*self.source.outline.functions, *(v for s in self.scopes for v in s.variables)}
        names = (p for scope in self.scopes for p in scope.parts if isinstance(p, ast.Name))
        return Counter(name.id for name in names if name.id in own and type(name.ctx) is ast.Load)

    def _imports(self, words: set[str]) -> list[str]:
        return [line for name, line in IMPORTS.items() if name in words - self.globals]

    @cached_property
    def _docstrings(self) -> dict[Statement, list[Splice]]:
        """A docstring is often longer than its function, and would be compiled for each edit."""
        found: dict[Statement, list[Splice]] = {statement: [] for statement in self.statements}
        for statement in self.statements:
            if isinstance(statement.node, ast.FunctionDef) and is_docstring(statement.node.body[0]):
                found[statement].append(Splice(*self.span(statement.node.body[0]), "pass"))
        return found


def _parts_of(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """All that a function runs, but not the functions within it."""
    waiting: list[ast.AST] = [*reversed(function.body), *function.args.defaults]
    while waiting:
        node = waiting.pop()
        is_print = getattr(getattr(node, "func", None), "id", "") == "print"
        if not (is_docstring(node) or isinstance(node, ast.FunctionDef | ast.Raise)):
            yield node
            annotation = getattr(node, "annotation", None)
            if not is_print:
                waiting += reversed([c for c in ast.iter_child_nodes(node) if c is not annotation])


def _shared_start(one: str, other: str) -> int:
    """In whole words, so that a splice holds each name that it brings."""
    pairs = zip(*(re.findall(r"\w+|\W", text) for text in (one, other)), strict=False)
    return sum(len(a) for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _words(splices: Iterable[Splice]) -> set[str]:
    return {word for splice in splices for word in re.findall(r"(?<![.\w])\w+", splice.text)}


def _spliced(text: str, splices: Iterable[Splice], start: int, end: int) -> str:
    pieces: list[str] = []
    for splice in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[start : splice.start], splice.text
        start = max(start, splice.end)
    return "".join(pieces) + text[start:end]
