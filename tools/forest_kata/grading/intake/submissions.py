"""One hand-in: who made it, and what is in it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from forest_kata.grading.intake.files import Item
from forest_kata.runner.solution import KATA_FOLDERS, MAX_FILES
from forest_kata.runner.source import Source

_OTHER_FILES_KEPT = 5


class Person(NamedTuple):
    name: str
    id: str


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
        return Submission(people, sources, unread)
    names = tuple(file.name for _, file in files[:_OTHER_FILES_KEPT])
    return Submission(people, unread=unread, other_files=names)
