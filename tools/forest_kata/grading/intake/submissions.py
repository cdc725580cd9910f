"""One hand-in: who made it, and what is in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from forest_kata.course.stage_files import is_edited
from forest_kata.course.stages import CORE_FUNCTIONS
from forest_kata.files import digest
from forest_kata.grading.intake.files import TEST_FOLDERS, Item
from forest_kata.runner.finding import KATA_FOLDERS, MAX_FILES, assemble
from forest_kata.runner.solution import Solution
from forest_kata.runner.source import Source

_OTHER_FILES_KEPT = 5


class Person(NamedTuple):
    name: str
    id: str


class Origin(NamedTuple):
    """Where a hand-in came from."""

    platform: str = ""
    feedback_path: str = ""
    """The name under which the platform attaches a file in a zip to it, if there is one."""
    time: str = ""
    """When it was handed in, on platforms that keep every attempt."""


@dataclass(frozen=True)
class Submission:
    people: tuple[Person, ...]
    sources: tuple[Source, ...] = ()
    """Their own Python files and notebooks, with paths from the top of their work."""
    unread: tuple[str, ...] = ()
    """A sentence for each file that could not be read."""
    other_files: tuple[str, ...] = ()
    """When there is no code, the names of a few files that there are."""
    flags: tuple[str, ...] = ()
    """What an instructor should know about how it was handed in."""
    origin: Origin = field(default_factory=Origin)
    edited_tests: tuple[str, ...] = ()
    locations: dict[str, str] = field(default_factory=dict)
    """For each source's path, where the file really lies."""

    @cached_property
    def digest(self) -> str:
        """Of all that a grade depends on. It names nobody."""
        return digest(ascii((self.sources, self.unread, self.other_files)).encode())


def submission_of(people: tuple[Person, ...], item: Item) -> Submission:
    """Everything in a folder, or one file, as these people's hand-in."""
    while len(item.children) == 1 and item.children[0].is_folder:  # a wrapper
        item = item.children[0]
    # The name kata/ stays in the paths, because the files in it are the ones that count.
    is_kata = item.is_folder and item.name.lower() in KATA_FOLDERS
    files = list(item.files("kata/" if is_kata else ""))
    unread = tuple(f"{path} was not read: {file.problem}." for path, file in files if file.problem)
    sources = tuple(replace(file.source, path=path) for path, file in files if file.source)
    if len(sources) > MAX_FILES:
        return Submission(people, unread=(f"It has over {MAX_FILES} Python files.",))
    if any(file.is_code for _, file in files):
        edited, locations = tuple(_edited_tests(item)), {path: f.location for path, f in files}
        return Submission(people, sources, unread, edited_tests=edited, locations=locations)
    names = tuple(file.name for _, file in files[:_OTHER_FILES_KEPT])
    return Submission(people, unread=unread, other_files=names)


@dataclass(frozen=True)
class NoVerdict:
    status: Literal["no_code", "ambiguous", "unreadable", "error"]
    message: str


def solution_in(submission: Submission) -> Solution | NoVerdict:
    solution = assemble(submission.sources)
    if submission.unread and not {*CORE_FUNCTIONS} <= {*solution.written}:
        return NoVerdict("unreadable", submission.unread[0])
    if not submission.sources:
        found = f", only {', '.join(submission.other_files)}" if submission.other_files else ""
        return NoVerdict("no_code", f"No Python file or notebook was found{found}.")
    return solution


def _edited_tests(folder: Item) -> Iterator[str]:
    """The stage files and conftest.py of a clone, where they are not as the kit made them."""
    for item in folder.children:
        if item.is_folder:
            yield from _edited_tests(item)
        elif folder.name in TEST_FOLDERS and item.source and is_edited(item.name, item.source.text):
            yield item.name
