"""A solution: a snapshot of someone's files, and which of them holds each function."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath

from forest_kata.course.paths import GIVEN, IS_HANDOUT, ORIGINALS, PACKAGE
from forest_kata.course.stages import CORE_FUNCTIONS, EXERCISE_OF, EXERCISES, HELPERS
from forest_kata.course.stubs import to_write
from forest_kata.errors import KataError
from forest_kata.runner.source import Place, Source
from forest_kata.runner.statements import Statement, imports_in

MAX_FILES = 100
KATA_FOLDERS = ("kata", "kata.zip")
KIT_MODULE = "_kit_"
KIT_GIVEN = f"{KIT_MODULE}given"
_BACKUP = re.compile(r"(?<![a-z])(old|backup|bak)(?![a-z])", re.IGNORECASE)
_NOT_THEIRS = {"__init__.py", "conftest.py", "noxfile.py"}


@dataclass(frozen=True)
class Solution:
    modules: dict[str, Source]
    """By the name under which each is imported: "grow" is `kata.grow`."""
    homes: dict[str, str]
    """The module of each function that was found."""
    ambiguous: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The paths of the rival files, for each function that has several."""
    supplied: tuple[str, ...] = ()
    """The functions that are the reference's."""
    helper_homes: dict[str, str] = field(default_factory=dict)
    """Of its own `gini` and `best_split`, which are in `homes` only if meant as the exercise."""

    def source_of(self, function: str) -> Source:
        return self.modules[self.homes[function]]

    def definition(self, function: str) -> Statement | None:
        found = self.source_of(function).outline.definitions if function in self.homes else {}
        return found.get(function)

    def place_of(self, function: str) -> Place | None:
        definition = self.definition(function)
        return self.source_of(function).place(definition.first) if definition else None

    @property
    def written(self) -> list[str]:
        """The functions that are more than a stub."""
        found = (f for f in self.homes if (there := self.definition(f)) and not there.is_stub)
        return [*self.ambiguous, *found]

    def with_helpers_judged(self) -> "Solution":
        homes = self.homes | self.helper_homes
        return self if homes == self.homes else replace(self, homes=homes)

    def imported_by(self, module: str, name: str) -> Iterator[tuple[str, str]]:
        """Each module, or package, from which a function needs a name, with that name."""
        for dotted in imports_in(self.modules[module].outline.needed([name])):
            source, _, inner = dotted.removeprefix("kata.").partition(".")
            yield source, inner

    def supplying(self, function: str) -> "Solution":
        """This solution with the reference's `function` in place of its own."""
        if (source := _walker(function) if IS_HANDOUT else original_of(function)) is None:
            return self
        home = f"{KIT_MODULE}{EXERCISE_OF[function]}"
        modules = self.modules | {home: source}
        homes = self.homes | {function: home}
        return replace(self, modules=modules, homes=homes, supplied=(*self.supplied, function))


@cache
def kit_source(path: Path) -> Source:
    return Source.read(path)


def original_of(function: str) -> Source:
    """The file of its solution or, in a handout, of its stub."""
    return kit_source(ORIGINALS / f"{EXERCISE_OF[function]}.py")


def _walker(function: str) -> Source | None:
    """In a handout the checker's own walk stands in, so that the mark is the grader's."""
    trees = kit_source(PACKAGE / "trees.py")
    wrapper = f"\n{function} = lambda tree, x: route(tree, np.asarray(x).tolist())[1]"
    return Source(trees.path, trees.text + wrapper) if function == CORE_FUNCTIONS[0] else None


def is_solution_file(name: str) -> bool:
    """Whether a file of this name can be someone's own code. Tests and editors' litter are not."""
    name = name.lower()
    return (
        name.endswith((".py", ".ipynb"))
        and name not in _NOT_THEIRS
        and not name.startswith((".", "test_"))
    )


def read_solution(path: Path) -> Solution:
    """Read one file, the Python files of a folder, or those in a workspace's `kata/`."""
    if not path.exists():
        raise KataError(f"There is no file or folder named {path}")
    if path.is_file():
        return assemble([Source.read(path)])
    folder = path / "kata" if (path / "kata").is_dir() else path
    files = sorted(f for f in folder.glob("*.[pP][yY]") if is_solution_file(f.name) and f.is_file())
    if len(files) > MAX_FILES:
        raise KataError(f"{folder} has over {MAX_FILES} Python files, too many for one solution.")
    return assemble([Source.read(file) for file in files])


def assemble(sources: Sequence[Source]) -> Solution:
    """Make a solution of some files. If they hold one `kata/` with work in it, that counts."""
    in_kata = [s for s in sources if PurePath(s.path).parent.name.lower() in KATA_FOLDERS]
    modules = _modules([*in_kata, *(source for source in sources if source not in in_kata)])
    own = {name: s for name, s in modules.items() if name not in ("given", KIT_GIVEN)}
    if len({PurePath(source.path).parent for source in in_kata}) == 1:
        in_workspace = {name: source for name, source in own.items() if source in in_kata}
        solution = _located(modules, in_workspace, by_file_name=True)
        if solution.written or in_workspace == own:
            return solution
    return _located(modules, own, by_file_name=False)


def meaning(statements: Iterable[Statement]) -> tuple[str, ...]:
    """Equal for code that differs only in imports, comments, docstrings and layout."""
    texts = (ast.unparse(s.node) if s.node else "" for s in statements if not s.is_import)
    return tuple(re.sub(r'(?s)\n *""".*?"""', "", text) for text in texts)


def _modules(sources: Sequence[Source]) -> dict[str, Source]:
    modules = {KIT_GIVEN: kit_source(GIVEN)}
    for source in sources:
        name = PurePath(source.path).stem
        name = name.lower() if name.lower() in (*EXERCISES, "given") else name
        if name != "given" or name not in modules:
            unusable = name in modules or name == "kata" or "." in name
            modules[f"_file{len(modules)}" if unusable else name] = source
    return modules


def _located(modules: dict[str, Source], own: dict[str, Source], by_file_name: bool) -> Solution:
    found = {function: _homes(function, own, by_file_name) for function in EXERCISE_OF}
    homes = {function: names[0] for function, names in found.items() if len(names) == 1}
    own_helpers = {
        f: home for f, home in homes.items() if f in HELPERS and _defines(modules[home], f)
    }
    return Solution(
        modules,
        homes={
            function: home
            for function, home in homes.items()
            if function not in HELPERS
            or (function in own_helpers and _is_meant(function, modules[home]))
        },
        helper_homes=own_helpers,
        ambiguous={
            function: tuple(modules[name].path for name in names)
            for function, names in found.items()
            if len(names) > 1 and function not in HELPERS
        },
    )


def _homes(function: str, modules: dict[str, Source], by_file_name: bool) -> list[str]:
    """The modules whose version of a function might be the one that counts."""
    exercise = EXERCISE_OF[function]
    if by_file_name and exercise in modules:
        definition = modules[exercise].outline.definitions.get(function)
        if definition and not (definition.is_stub or definition.is_import):
            return [exercise]
        # A backup such as grow_old.py must not answer for a grow.py that was reset.
        modules = {name: source for name, source in modules.items() if name in EXERCISES}
    defined = {
        name: source.outline.definitions[function]
        for name, source in modules.items()
        if function in source.outline.definitions
        and (name == exercise or function in CORE_FUNCTIONS or _is_bonus_work(function, source))
    }
    written = [name for name, found in defined.items() if not (found.is_stub or found.is_import)]
    written = [name for name in written if not _BACKUP.search(modules[name].path)] or written
    if exercise in written and set(written) <= set(EXERCISES):
        return [exercise]
    if len(written) > 1:
        versions = {meaning(modules[name].outline.needed([function])) for name in written}
        return written if len(versions) > 1 else written[:1]
    return (written or ([exercise] if exercise in modules else list(defined)))[:1]


def _is_bonus_work(function: str, source: Source) -> bool:
    """A helper of one's own may well be called `bootstrap`, but is not half of that exercise."""
    reference = original_of(function)
    has_company = len(reference.functions & source.functions) > 1
    return (
        has_company
        or function in HELPERS
        or _parameters(function, source) == _parameters(function, reference)
    )


def _defines(source: Source, name: str) -> bool:
    return name in source.outline.definitions and not source.outline.definitions[name].is_import


def _is_meant(helper: str, source: Source) -> bool:
    """Whether it is in its exercise's own file, or else still has the stub's docstring."""
    reference, definition = original_of(helper), source.outline.definitions[helper]
    if PurePath(source.path).name.lower() == PurePath(reference.path).name:
        return definition.node is None or len(_parameters(helper, source)) == len(
            _parameters(helper, reference)
        )
    [stub] = to_write(reference.outline.definitions[helper].node)
    return str(ast.get_docstring(stub)).partition("\n")[0] in source.text


def _parameters(name: str, source: Source) -> list[str]:
    """A function's, or those of a class's first method."""
    node = source.outline.definitions[name].node
    parts = node.body if isinstance(node, ast.ClassDef) else [node]
    return next(([a.arg for a in p.args.args] for p in parts if isinstance(p, ast.FunctionDef)), [])
