"""One student's files, and the solution that they amount to."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from forest_kata.classroom.downloads import Item
from forest_kata.classroom.platforms import Person
from forest_kata.course.stages import CORE
from forest_kata.learner.solution import MAX_FILES, Solution, assemble, is_solution_file
from forest_kata.learner.source import Source

CORE_FUNCTIONS = tuple(dict.fromkeys(function for stage in CORE for function in stage.functions))
_NAMES_SHOWN = 4


@dataclass(frozen=True)
class Obstacle:
    """Why a submission has no verdict."""

    status: Literal["no_code", "ambiguous", "unreadable", "error"]
    message: str


@dataclass(frozen=True)
class Work:
    """All that a grade depends on. It names nobody, so equal work is graded once."""

    files: tuple[tuple[str, bytes], ...] = ()
    troubles: tuple[str, ...] = ()
    """A sentence for each file that could not be read."""
    others: tuple[str, ...] = ()
    """When there is no code, what there is."""

    def solution(self, folder: str = "") -> Solution | Obstacle:
        """`folder` goes before each file's path in messages."""
        if len(self.files) > MAX_FILES:
            return Obstacle("unreadable", f"It has over {MAX_FILES} Python files.")
        sources = [Source(str(PurePosixPath(folder, path)), data) for path, data in self.files]
        kata = [source for source in sources if _in_kata(source)]
        # In a workspace the exercises are in kata/. Other files count only if those are untouched.
        in_workspace = len({PurePosixPath(source.path).parent for source in kata}) == 1
        solution = assemble(kata, by_name=True)
        if not (in_workspace and written(solution)):
            solution = assemble(sources)
        if self.troubles and not set(CORE_FUNCTIONS) <= set(written(solution)):
            return Obstacle("unreadable", self.troubles[0])
        if not self.files:
            found = f", only {_some(self.others)}" if self.others else ""
            return Obstacle("no_code", f"No Python file or notebook was found{found}.")
        return solution


@dataclass(frozen=True)
class Submission:
    people: tuple[Person, ...]
    work: Work
    notes: tuple[str, ...] = ()
    """Flags that come from how it was handed in."""


def work_in(item: Item) -> Work:
    """The work in a student's folder or zip, or in their one file, whatever that is called."""
    files = [(PurePosixPath(item.name), item)] if item.children is None else list(item.files())
    code = tuple(
        (str(path), file.data or b"")
        for path, file in files
        if file.is_code and (file is item or _is_theirs(file))
    )
    troubles = (f"{path} was not read: {file.trouble}." for path, file in files if file.trouble)
    others = () if code else tuple(path.name for path, _ in files[: _NAMES_SHOWN + 1])
    return Work(code, tuple(troubles), others)


def written(solution: Solution) -> list[str]:
    """The functions that are more than a stub."""
    found = {function: solution.definition(function) for function in solution.homes}
    return [*solution.ambiguous, *(f for f, there in found.items() if there and not there.stub)]


def ambiguity(solution: Solution) -> Obstacle | None:
    for function in CORE_FUNCTIONS:
        if rivals := solution.ambiguous.get(function):
            message = f"Several files define {function} differently: {_some(rivals)}."
            return Obstacle("ambiguous", f"{message} Keep the one that counts.")
    return None


def _is_theirs(file: Item) -> bool:
    name = file.name.lower()
    if name == "kata.py":  # the kit has one, but it is also a natural name for a solution
        return bool(file.functions)
    return name.endswith(".ipynb") or is_solution_file(name)


def _in_kata(source: Source) -> bool:
    path = PurePosixPath(source.path.lower())
    return path.parent.name in ("kata", "kata.zip") and path.suffix == ".py"


def _some(names: tuple[str, ...]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (" and more" if names[_NAMES_SHOWN:] else "")
