"""Reads somebody's files, and finds which of them holds each of the kata's functions."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from forest_kata.course.paths import GIVEN, SOLUTIONS
from forest_kata.course.stages import CORE_FUNCTIONS, EXERCISE_OF, EXERCISES, HELPERS
from forest_kata.errors import KataError
from forest_kata.runner.solution import KIT_GIVEN, Solution, kit_source, meaning, original_of
from forest_kata.runner.source import Source

MAX_FILES = 100
KATA_FOLDERS = ("kata", "kata.zip")
_BACKUP = re.compile(r"(?<![a-z])(old|backup|bak)(?![a-z])", re.IGNORECASE)
_NOT_THEIRS = {"__init__.py", "conftest.py", "noxfile.py"}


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


def read_reference() -> Solution:
    return assemble([kit_source(SOLUTIONS / f"{exercise}.py") for exercise in EXERCISES])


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
            or (function in own_helpers and _is_the_exercise(function, modules[home]))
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
    # A folder that they are all in, such as backup/, tells nothing.
    parts = {name: set(PurePath(modules[name].path).parts) for name in written}
    shared = set.intersection(*parts.values()) if parts else set()
    written = [n for n in written if not any(map(_BACKUP.search, parts[n] - shared))] or written
    if exercise in written and set(written) <= set(EXERCISES):
        return [exercise]
    if len(written) > 1:
        versions = {meaning(modules[name].outline.needed([function])) for name in written}
        return written if len(versions) > 1 else written[:1]
    return (written or ([exercise] if exercise in modules else list(defined)))[:1]


def _is_bonus_work(function: str, source: Source) -> bool:
    """Whether it is meant for an optional stage, and is not a helper that shares the name."""
    reference = original_of(function)
    has_company = len(reference.functions & source.functions) > 1
    return (
        has_company
        or function in HELPERS
        or _parameters(function, source) == _parameters(function, reference)
    )


def _defines(source: Source, name: str) -> bool:
    return name in source.outline.definitions and not source.outline.definitions[name].is_import


def _is_the_exercise(helper: str, source: Source) -> bool:
    """Whether it is in its exercise's own file, or else still has the stub's docstring."""
    reference, definition = original_of(helper), source.outline.definitions[helper]
    if PurePath(source.path).name.lower() == PurePath(reference.path).name:
        return definition.node is None or len(_parameters(helper, source)) == len(
            _parameters(helper, reference)
        )
    return definition.has_stubs_docstring


def _parameters(name: str, source: Source) -> list[str]:
    """A function's, or those of a class's first method."""
    node = source.outline.definitions[name].node
    parts = node.body if isinstance(node, ast.ClassDef) else [node]
    return next(([a.arg for a in p.args.args] for p in parts if isinstance(p, ast.FunctionDef)), [])
