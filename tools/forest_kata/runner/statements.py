"""Divides a file into its top-level statements, so that a broken one spoils no other."""

import __future__

import ast
import dis
import re
import warnings
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from forest_kata.course.stubs import to_write

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
CELL_BREAK = "# In[ ]:"
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FRESH_START = r"^(?:def |class |(?:lazy )?(?:from \S+ )?import |# In\[)"
_TOKENS = re.compile(
    rf"(?P<fresh>(?={_FRESH_START}))|(?P<start>^(?!(?:else|elif|except|finally)\b)(?=[^\s#]))"
    r"|\#[^\n]*|'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\\n])*'|\"(?:\\.|[^\"\\\n])*\"|\\\n[^\w\n]?\w*"
    r"|(?P<open>[(\[{])|(?P<close>[)\]}])",
    re.MULTILINE | re.DOTALL,
)
_NEXT_DEFINITION = re.compile(_FRESH_START, re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Statement:
    first: int
    last: int
    node: ast.stmt | None
    """None if Python cannot read it."""
    binds: frozenset[str]
    """The names that it gives a value."""
    path: str
    error: SyntaxError | None = None

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_stub(self) -> bool:
        functions = to_write(self.node)
        return bool(functions) and all(map(is_placeholder, functions))

    @cached_property
    def has_stubs_docstring(self) -> bool:
        """Whether its docstring has the "Rules:" section that only the stubs have."""
        node = self.node
        return isinstance(node, ast.FunctionDef) and "\nRules:\n" in (ast.get_docstring(node) or "")

    @cached_property
    def code(self) -> CodeType:
        """Raises the statement's syntax error, if it has one."""
        if self.node is None:
            raise self.error or SyntaxError()
        # As from Python 3.14 on, annotations are not evaluated, and may name what comes later.
        with warnings.catch_warnings(action="ignore"):
            code: CodeType = compile(
                ast.Module([self.node], []), self.path, "exec", LAZY_ANNOTATIONS
            )
        return code

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, now or when its functions are called."""
        return frozenset({*_globals_read(self.code), *_field_types(self.node)} if self.node else ())


def is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def is_placeholder(function: ast.FunctionDef) -> bool:
    *docstring, last = function.body
    raises = isinstance(last, ast.Raise) and ast.unparse(last).startswith(
        "raise NotImplementedError"
    )
    return raises and all(map(is_docstring, docstring))


def syntax_error(text: str) -> SyntaxError | None:
    return parsed if isinstance(parsed := _parsed(text), SyntaxError) else None


def imports_in(statements: Iterable[Statement]) -> Iterator[str]:
    """Dotted names, such as `kata.given.gini`, from inside functions too."""
    for node in (node for each in statements if each.node for node in ast.walk(each.node)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = [*filter(None, [getattr(node, "module", None)])]
            yield from (".".join([*above, alias.name]) for alias in node.names)


def outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that are run in its own scope."""
    waiting = [node]
    while waiting:
        yield (part := waiting.pop())
        if not isinstance(part, Definition | ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(part)


def statements_of(text: str, path: str) -> list[Statement]:
    if isinstance(whole := _parsed(text), ast.Module):
        return list(_readable(whole, path))
    found: list[Statement] = []
    lines, start, first = text.split("\n"), 0, 1
    while start < len(text):
        piece = text[start : _end_of_statement(text, start)]
        parsed = _parsed(piece)
        # An unclosed quote runs on into the next function.
        if isinstance(parsed, SyntaxError) and (ahead := _NEXT_DEFINITION.search(piece, 1)):
            parsed = _parsed(piece := piece[: ahead.start()])
        last = first + piece.rstrip().count("\n")
        if isinstance(parsed, ast.Module):
            found += _readable(ast.increment_lineno(parsed, first - 1), path)
        else:
            place = path, min(first + (parsed.lineno or 1) - 1, last), parsed.offset, None
            error = type(parsed)(re.sub(r" (on|\(detected at) line \d+\)?", "", parsed.msg), place)
            begins = first
            # A function's own line that has slipped to the left margin is still its mistake.
            is_stray = re.search(r"\breturn\b", piece) and not piece.startswith(("def", "class"))
            if is_stray and found and lines[found[-1].first - 1].startswith("def "):
                begins = found.pop().first
            names = _names_meant("\n".join(lines[begins - 1 : last]))
            found.append(Statement(begins, last, None, names, path, error))
        start, first = start + len(piece), first + piece.count("\n")
    return found


def _parsed(text: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "", "exec", dont_inherit=True)  # it finds more than the parser does
            return ast.parse(text)
    except _UNREADABLE as error:
        return error if isinstance(error, SyntaxError) else SyntaxError("it is nested too deeply")


def _end_of_statement(text: str, start: int) -> int:
    """Where the next line begins that is at the margin, and outside strings and brackets."""
    depth, decorating = 0, text.startswith("@", start)
    for token in _TOKENS.finditer(text, start):
        depth = max(0, depth + (token.lastgroup == "open") - (token.lastgroup == "close"))
        begins = token.lastgroup == "fresh" or (token.lastgroup == "start" and not depth)
        if begins and token.start() > start:
            if not decorating:
                return token.start()
            decorating = text.startswith("@", token.start())
    return len(text)


def _readable(module: ast.Module, path: str) -> Iterator[Statement]:
    for node in module.body:
        parts = [node]
        if isinstance(node, ast.Import | ast.ImportFrom):  # so that a missing name costs no other
            parts = [_importing(node, alias) for alias in node.names]
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        for part in parts:
            yield Statement(first, node.end_lineno or first, part, _names_bound(part), path)


def _importing(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.stmt:
    single = copy(node)
    # Never lazy: it is run only when needed anyway, and loading has more time than a call.
    vars(single).update(names=[alias], is_lazy=0)
    return single


def _names_bound(node: ast.stmt) -> frozenset[str]:
    names = set()
    for part in outside_functions(node):
        if isinstance(part, Definition):
            names.add(part.name)
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.add(part.id)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
    return frozenset(names)


def _names_meant(text: str) -> frozenset[str]:
    """What a statement that cannot be read was evidently meant to bind."""
    if text.startswith(("import ", "from ", "lazy import ", "lazy from ")):
        return frozenset(re.findall(r"\w+", text))
    defined = re.findall(r"^\s*(?:def|class)\s+(\w+)", text, re.MULTILINE)
    return frozenset(defined or re.findall(r"^(\w+)\s*=", text))


def _field_types(node: ast.stmt) -> Iterator[str]:
    """A dataclass looks these up, to find its InitVar and ClassVar."""
    for field in node.body if isinstance(node, ast.ClassDef) else ():
        if isinstance(field, ast.AnnAssign):
            yield from (n.id for n in ast.walk(field.annotation) if isinstance(n, ast.Name))


def _globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _globals_read(step.argval)
