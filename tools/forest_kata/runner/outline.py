"""Works out, without running anything, which of a file's statements a function needs."""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache

from forest_kata.course.stages import HELPERS
from forest_kata.runner.statements import Definition, Statement, outside_functions, statements_of


class Outline:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self._effects: dict[Statement, set[str]] = {}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                self._binders[name].append(statement)
        self.definitions = {name: max(reversed(b), key=_rank) for name, b in self._binders.items()}
        """The statement that counts for each name: the last, but a definition beats an import, and
        written code a stub or a syntax error."""

    @property
    def functions(self) -> list[str]:
        return [name for name, s in self.definitions.items() if isinstance(s.node, Definition)]

    def needed(self, names: Iterable[str], without: Collection[str] = ()) -> list[Statement]:
        """All that defines these names or fills their values, and all that it needs, in order."""
        waiting, seen, found = [*names, "*"], set(without), set()
        is_about_helpers = not set(HELPERS).isdisjoint(waiting)
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for statement in (
                    *self._counting(name, is_about_helpers),
                    *self._fillers.get(name, ()),
                ):
                    found.add(statement)
                    waiting += statement.uses
                if name in ("eval", "exec", "globals"):  # these can reach any name
                    waiting += self.functions + [
                        n for n, s in self.definitions.items() if not s.uses
                    ]
        return [statement for statement in self.statements if statement in found]

    def _counting(self, name: str, is_about_helpers: bool) -> list[Statement]:
        """Neither a stub nor a broken draft overrides a version that is written."""
        binders = self._binders.get(name, [])
        best = self.definitions.get(name)
        imports = [s for s in binders if s.is_import]
        if name in HELPERS and imports and best and best.has_stubs_docstring:
            # The optional exercise shares a notebook with grow, and trying it must not break that.
            return [best] if is_about_helpers else imports
        written = [s for s in binders if (s.node or s is best) and not s.is_stub]
        return written or [s for s in binders if s is best]

    @cached_property
    def _fillers(self) -> dict[str, list[Statement]]:
        """For each name, the statements such as `table[key] = 1` or `set_up()` that change it."""
        fillers = defaultdict(list)
        for statement in self.statements:
            if statement.node:
                for name in set(self._changed(outside_functions(statement.node), follow=True)):
                    fillers[name].append(statement)
        return fillers

    def _changed(self, parts: Iterable[ast.AST], follow: bool) -> Iterator[str]:
        for part in parts:
            if isinstance(part, ast.Global):
                yield from part.names
            elif isinstance(part, ast.Subscript | ast.Attribute) and type(part.ctx) is ast.Store:
                yield _root(part)
            calls = [part.value] if isinstance(part, ast.Expr) else []
            for call in (*calls, *getattr(part, "decorator_list", ())):
                callee = self.definitions.get(name := _root(call))
                if callee is None or callee.is_import:
                    continue
                if not isinstance(callee.node, Definition) or isinstance(call, ast.Attribute):
                    yield name
                elif follow:
                    yield from self._changed_by_calling(callee, callee.node)

    def _changed_by_calling(self, function: Statement, node: ast.AST) -> set[str]:
        if function not in self._effects:
            parts = list(ast.walk(node))
            declared = {n for part in parts if isinstance(part, ast.Global) for n in part.names}
            changed = set(self._changed(parts, follow=False))
            self._effects[function] = changed & (function.uses | declared)
        return self._effects[function]


def outline(text: str, path: str) -> Outline:
    return _versions_of(path)(text)


@lru_cache(maxsize=128)
def _versions_of(path: str) -> Callable[[str], Outline]:
    """An outline is a hundred times the size of its text, and each save or mend makes another."""
    return lru_cache(maxsize=3)(lambda text: Outline(statements_of(text, path)))


def _rank(statement: Statement) -> tuple[bool, bool, bool]:
    return not statement.is_import, not statement.is_stub, statement.node is not None


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[c](d)`."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
