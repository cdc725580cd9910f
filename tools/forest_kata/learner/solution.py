"""A solution: a snapshot of someone's files, and which of them holds each function."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from forest_kata.course.paths import GIVEN, SOLUTIONS
from forest_kata.course.stages import EXERCISE_OF
from forest_kata.errors import KataError
from forest_kata.learner.source import Definition, Source

MAX_FILES = 100
_NOT_THEIRS = {"given.py", "kata.py", "__init__.py", "conftest.py", "noxfile.py"}


@dataclass(frozen=True)
class Solution:
    modules: dict[str, Source]
    """By the name under which each is imported: "grow" is `kata.grow`."""
    homes: dict[str, str]
    """The module of each function that was found."""
    ambiguous: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The paths of the rival files, for each function that has several."""
    supplied: tuple[str, ...] = ()
    away_from_home: bool = False
    """It runs without its author's packages and data files, which its demo code may miss."""

    def source_of(self, function: str) -> Source | None:
        return self.modules[self.homes[function]] if function in self.homes else None

    def definition(self, function: str) -> Definition | None:
        source = self.source_of(function)
        return source.definitions.get(function) if source else None

    def source_at(self, path: str) -> Source | None:
        return next((source for source in self.modules.values() if source.path == path), None)

    def supplying(self, function: str) -> "Solution":
        """This solution with the reference's `function` in place of its own."""
        module = EXERCISE_OF[function]
        modules = dict(self.modules)
        homes = dict(self.homes)
        if others := [f for f, home in homes.items() if home == module and f != function]:
            modules[f"_own_{module}"] = modules[module]
            homes.update(dict.fromkeys(others, f"_own_{module}"))
        modules[module] = Source.read(SOLUTIONS / f"{module}.py")
        homes[function] = module
        return replace(self, modules=modules, homes=homes, supplied=(*self.supplied, function))


def is_solution_file(name: str) -> bool:
    """Whether a file of this name can be someone's own code. Editors' litter is not."""
    name = name.lower()
    return name.endswith(".py") and name not in _NOT_THEIRS and not name.startswith((".", "test_"))


def assemble(sources: Iterable[Source], given: Path = GIVEN, by_name: bool = False) -> Solution:
    """Make a solution of some files, finding each function by what they define.

    With `by_name`, as in a `kata/` folder, an exercise's own file wins over any copy of it.
    """
    modules = {"given": Source.read(given)}
    for source in sources:
        name = PurePath(source.path).stem
        name = name.lower() if name.lower() in EXERCISE_OF.values() else name
        unusable = name in modules or name == "kata" or "." in name
        modules[f"_file{len(modules)}" if unusable else name] = source
    found = {function: _find(function, modules, by_name) for function in EXERCISE_OF}
    return Solution(
        modules,
        homes={function: names[0] for function, names in found.items() if len(names) == 1},
        ambiguous={
            function: tuple(modules[name].path for name in names)
            for function, names in found.items()
            if len(names) > 1
        },
    )


def _find(function: str, modules: dict[str, Source], by_name: bool) -> list[str]:
    exercise = EXERCISE_OF[function]
    defined = {n: s.definitions[function] for n, s in modules.items() if function in s.definitions}
    written = [name for name, found in defined.items() if not found.stub and not found.imported]
    if exercise in written and (by_name or all(name in EXERCISE_OF.values() for name in written)):
        return [exercise]
    if by_name and exercise in modules:
        # A backup such as grow_old.py must not answer for a grow.py that was reset.
        written = [name for name in written if name in EXERCISE_OF.values()]
    if len({modules[name].data for name in written}) > 1:
        return written
    return (written or ([exercise] if exercise in modules else list(defined)))[:1]


def read_solution(path: Path, given: Path = GIVEN) -> Solution:
    """Read one file, a folder of files, or the `kata/` of a workspace."""
    if not path.exists():
        raise KataError(f"There is no file or folder named {path}")
    if path.is_file():
        return assemble([Source.read(path)], given)
    folder = path / "kata" if (path / "kata").is_dir() else path
    files = sorted(f for f in folder.iterdir() if is_solution_file(f.name) and f.is_file())
    if len(files) > MAX_FILES:
        raise KataError(f"{folder} has over {MAX_FILES} Python files, too many for one solution.")
    return assemble(map(Source.read, files), given, by_name=folder.name == "kata")


def read_workspace(workspace: Path) -> Solution:
    """The learner's own work, with their own given.py, as plain Python would run it."""
    given = workspace / "kata" / "given.py"
    return read_solution(workspace, given if given.is_file() else GIVEN)
