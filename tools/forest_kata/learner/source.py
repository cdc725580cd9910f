"""One file of a solution, and what can be told about it without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from forest_kata.errors import KataError

MAX_SOURCE_BYTES = 1_000_000
_DEF = re.compile(rb"(?:\xef\xbb\xbf)?def[ \t]+(\w+)")


@dataclass(frozen=True)
class Definition:
    line: int
    stub: bool = False
    imported: bool = False


@dataclass(frozen=True)
class Source:
    path: str
    data: bytes
    """Kept as bytes, so that Python itself deals with the encoding, a BOM and line ends."""

    @classmethod
    def read(cls, path: Path) -> "Source":
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
        if len(data) > MAX_SOURCE_BYTES:
            raise KataError(f"{path.name} is over 1 MB, too large to be a solution.")
        return cls(str(path), data)

    def line(self, number: int) -> str:
        lines = self.data.splitlines()
        found = lines[number - 1] if 0 < number <= len(lines) else b""
        return found.decode("utf-8-sig", errors="replace").strip()

    def function_at(self, number: int) -> str | None:
        """The top-level function that starts nearest above a line."""
        above = [(line, name) for name, line in self._def_lines() if line <= number]
        return max(above)[1] if above else None

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The names that the file binds at its top level."""
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse(self.data)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # Running the file will report the error; here we only need to know whose it is.
            return {name: Definition(line) for name, line in self._def_lines()}
        found: dict[str, Definition] = {}
        for name, definition in _bindings(module):
            if name not in found or not (definition.stub or definition.imported):
                found[name] = definition
        return found

    def _def_lines(self) -> list[tuple[str, int]]:
        matches = enumerate(map(_DEF.match, self.data.splitlines()), start=1)
        return [(match[1].decode(), number) for number, match in matches if match]


def _bindings(module: ast.Module) -> Iterator[tuple[str, Definition]]:
    waiting: list[ast.AST] = [module]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, Definition(node.lineno, stub=_is_stub(node.body))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, Definition(node.lineno)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, Definition(node.lineno, imported=True)
        else:
            waiting.extend(reversed(list(ast.iter_child_nodes(node))))


def _is_stub(body: list[ast.stmt]) -> bool:
    *docstring, last = body
    return (
        all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in docstring)
        and isinstance(last, ast.Raise)
        and ast.unparse(last).startswith("raise NotImplementedError")
    )
