"""Decides which files of a download belong to which student."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from forest_kata.classroom.downloads import EXERCISE_FILES, Item, read_download
from forest_kata.classroom.platforms import Person, Upload, recognise
from forest_kata.classroom.submissions import Submission, Work, work_in
from forest_kata.errors import KataError

_CODE_FOLDERS = {"kata", "src"}
_KIT_FOLDERS = {*_CODE_FOLDERS, "tests", "tools"}
# What lies beside students' work in a class's folder without being anybody's.
_PAPERWORK = re.compile(
    r"index\.html|readme.*|licen[cs]e.*|requirements\.txt|(given|conftest|noxfile|__init__)\.py"
    r"|.*\.(csv|xlsx|md|yml|json|toml|ini)",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z]\w{0,4}$")


def read_class(paths: Sequence[Path]) -> list[Submission] | Submission:
    """The class at these paths, sorted by name, or else the one solution that is there."""
    items = [read_download(path) for path in dict.fromkeys(paths)]
    if len(items) == 1 and items[0].trouble:
        raise KataError(f"{paths[0]} cannot be read: {items[0].trouble}.")
    whole = items[0] if len(items) == 1 else Item(paths[0].absolute().parent.name, tuple(items))
    found = _class_in(whole) if len(items) == 1 else _class_of_paths(items)
    if found is None:
        return _named_by_file(whole) if len(items) == 1 else _loose(whole)
    return sorted(found, key=lambda one: (one.people[0].name.casefold(), one.people[0].id))


def _class_of_paths(items: list[Item]) -> list[Submission] | None:
    if len({item.name.lower() for item in items} & EXERCISE_FILES) == len(items):
        return None
    uploads, others = recognise(items)
    found = _from_uploads(uploads)
    for item in filter(_is_somebody, others):
        found += _class_in(item, f"{item.name}/") or [_named_by_file(item)]
    return found


def _class_in(folder: Item, prefix: str = "") -> list[Submission] | None:
    """None if it is one person's work."""
    uploads, others = recognise(folder.children or ())
    others = list(filter(_is_somebody, others))
    if not any(upload.item.is_code or upload.item.children for upload in uploads):
        if (others or not uploads) and _is_one_solution(others):
            return None
        if len(others) == 1 and not uploads:  # a wrapper
            return _class_in(others[0], prefix)
    return _from_uploads(uploads) + [_named_by_file(item, prefix) for item in others]


def _is_somebody(item: Item) -> bool:
    return item.children is not None or not _PAPERWORK.fullmatch(item.name)


def _is_one_solution(items: list[Item]) -> bool:
    names = {item.name.lower() for item in items}
    folders = [item for item in items if item.children and item.name.lower() not in _KIT_FOLDERS]
    if sum(bool(_definitions([folder])) for folder in folders) > 1:
        return False  # students, whatever starter files lie beside them
    if not items or "kata" in names or len(names & EXERCISE_FILES) > 1:
        return True
    if any(file.trouble for _, file in Item("", tuple(items)).files()):
        return False  # it may be another student's
    near = [item for item in items if item.children is None or item.name.lower() in _CODE_FOLDERS]
    nearby, everywhere = _definitions(near), _definitions(items)
    if not everywhere:  # such as one file with a misspelt function, and a report
        return len(near) == len(items) and sum(item.is_code for item in items) < 2
    return nearby == everywhere and max(everywhere.values()) == 1


def _definitions(items: list[Item]) -> Counter[str]:
    return Counter(name for _, file in Item("", tuple(items)).files() for name in file.functions)


def _named_by_file(item: Item, prefix: str = "") -> Submission:
    is_folder = item.children is not None and not item.name.lower().endswith(".zip")
    name = item.name if is_folder else _EXTENSION.sub("", item.name)
    # The folder's own name matters when it is kata/, whose files go by their names.
    work = work_in(Item("", (item,)) if item.name == "kata" else item)
    return Submission((Person(name, prefix + item.name),), work)


def _loose(files: Item) -> Submission:
    return Submission((Person(files.name, files.name),), work_in(files))


def _from_uploads(uploads: list[Upload]) -> list[Submission]:
    by_people: dict[tuple[Person, ...], list[Upload]] = defaultdict(list)
    for upload in uploads:
        by_people[upload.people].append(upload)
    return [_latest(theirs) for theirs in by_people.values()]


def _latest(uploads: list[Upload]) -> Submission:
    """The last attempt that holds any code: a later one may be only a comment or a report."""
    moments = sorted({upload.attempt for upload in uploads})
    attempts = [_joined([u for u in uploads if u.attempt == moment]) for moment in moments]
    numbers = [n for n, work in enumerate(attempts) if work.files or work.troubles]
    chosen = max(numbers, default=len(attempts) - 1)
    notes = ["late"] if any(upload.late for upload in uploads) else []
    if len(attempts) > 1:
        notes.append(f"attempt {chosen + 1} of {len(attempts)}")
    return Submission(uploads[0].people, attempts[chosen], tuple(notes))


def _joined(uploads: list[Upload]) -> Work:
    """A file gets its plain name back, so that others can import it, unless two would share it."""
    if len(uploads) == 1 and uploads[0].item.children is not None:
        return work_in(uploads[0].item)
    uses = Counter(upload.plain_name for upload in uploads)
    items = (
        replace(u.item, name=u.plain_name) if uses[u.plain_name] == 1 else u.item for u in uploads
    )
    return work_in(Item("", tuple(items)))
