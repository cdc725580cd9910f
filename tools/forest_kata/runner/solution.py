"""A solution: a snapshot of someone's files, and which of them holds each function."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from forest_kata.course.paths import IS_HANDOUT, ORIGINALS, PACKAGE
from forest_kata.course.stages import CORE_FUNCTIONS, EXERCISE_OF
from forest_kata.runner.source import Place, Source
from forest_kata.runner.statements import Statement, imports_in

KIT_MODULE = "_kit_"
KIT_GIVEN = f"{KIT_MODULE}given"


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
    """The module of the learner's own `gini` and `best_split`, even where they are not graded."""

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

    def with_paths(self, new: Mapping[str, str]) -> "Solution":
        """The same, with its files under other paths. `new` is by the old ones."""
        modules = {n: replace(s, path=new.get(s.path, s.path)) for n, s in self.modules.items()}
        rivals = {f: tuple(new[path] for path in paths) for f, paths in self.ambiguous.items()}
        return replace(self, modules=modules, ambiguous=rivals)

    def imported_by(self, module: str, name: str) -> Iterator[tuple[str, str]]:
        """Each module, or package, from which a function needs a name, with that name."""
        for dotted in imports_in(self.modules[module].outline.needed([name])):
            source, _, inner = dotted.removeprefix("kata.").partition(".")
            yield source, inner

    def supplying(self, function: str) -> "Solution":
        """This solution with the reference's `function` in place of its own."""
        if (source := _stand_in(function) if IS_HANDOUT else original_of(function)) is None:
            return self
        home = f"{KIT_MODULE}{EXERCISE_OF[function]}"
        modules = self.modules | {home: source}
        homes = self.homes | {function: home}
        return replace(self, modules=modules, homes=homes, supplied=(*self.supplied, function))


@cache
def kit_source(path: Path) -> Source:
    return Source(str(path), path.read_text(encoding="utf-8"))


def original_of(function: str) -> Source:
    """The file of its solution or, in a handout, of its stub."""
    return kit_source(ORIGINALS / f"{EXERCISE_OF[function]}.py")


def _stand_in(function: str) -> Source | None:
    """In a handout the checker's own walk stands in, so that the mark is the grader's."""
    trees = kit_source(PACKAGE / "trees.py")
    wrapper = f"\n{function} = lambda tree, x: route(tree, np.asarray(x).tolist())[1]"
    return Source(trees.path, trees.text + wrapper) if function == CORE_FUNCTIONS[0] else None


def meaning(statements: Iterable[Statement]) -> tuple[str, ...]:
    """Equal for code that differs only in imports, comments, docstrings and layout."""
    texts = (ast.unparse(s.node) if s.node else "" for s in statements if not s.is_import)
    return tuple(re.sub(r'(?s)\n *""".*?"""', "", text) for text in texts)
