"""Decides which files of a download belong to which student."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.grading.intake import plain, platforms
from forest_kata.grading.intake.attempts import as_uploaded, by_student, latest_attempt
from forest_kata.grading.intake.files import GRADESCOPE_ROSTER, Item, clean, read_item
from forest_kata.grading.intake.platforms import Label
from forest_kata.grading.intake.submissions import Person, Submission

_AS_ONE = "This was read as one solution. If it is a class, use --layout plain."
_AS_PLAIN = "Each file or folder was read as one student. For one solution, use --layout one."
_NOT_CANVAS = (
    "The names look like Canvas's, but reading them so would join different students' files."
    " If this is a Canvas download, use --layout canvas."
)


@dataclass(frozen=True)
class Download:
    submissions: list[Submission]
    """Sorted by name."""
    is_class: bool
    """False if it holds one solution, which is then the only submission."""
    note: str = ""
    """How an unclear layout was read, and how to choose another."""


def read_class(paths: Sequence[Path], layout: str = "auto") -> Download:
    paths = list({path.absolute(): path for path in paths}.values())
    top = _read_several(paths) if len(paths) > 1 else read_item(paths[0])
    if top.problem:
        raise KataError(f"{paths[0]} cannot be read: {top.problem}.")

    label = _label_at(paths[0], top, layout) if len(paths) == 1 else None
    is_one = layout == "one" or label or not top.is_folder
    found = Download([], False) if is_one else _students_in(top, layout)
    if layout == "canvas" and not (label or found.is_class):
        raise KataError("No file has a name like Canvas's, such as jane_1234_5678_hw.py.")
    if not found.is_class:
        label = label or plain.plain_labels([*_beside(paths[0], top), top])[top.name]
        return Download([latest_attempt([top], {top.name: label})], False, found.note)
    if len(paths) > 1 and len(found.submissions) == 1:
        return replace(found, is_class=False)
    found.submissions.sort(key=lambda one: (one.people[0].name.casefold(), one.people[0].id))
    return found


def _read_several(paths: list[Path]) -> Item:
    """As one folder. Those that share a name are told apart by their paths."""
    wholes = [path.absolute() for path in paths]
    shared = (p for p in wholes[0].parents if all(p in other.parents for other in wholes))
    above = next(shared, Path())  # two drives share nothing
    items = [read_item(path) for path in paths]
    uses = Counter(item.name for item in items)
    children = (
        replace(item, name=clean("/".join(path.parts[len(above.parts) :])))
        if uses[item.name] > 1
        else item
        for path, item in zip(wholes, items, strict=True)
    )
    return Item.folder(clean(above.name), children)


def _label_at(path: Path, item: Item, layout: str) -> Label | None:
    """The label that a platform's file or folder, given alone, has among its classmates'."""
    if layout == "plain":
        return None
    beside = _beside(path, item)
    roster = path.absolute().with_name(GRADESCOPE_ROSTER) if path.name else None
    if item.name.startswith("submission_") and roster and roster.is_file():
        beside.insert(0, read_item(roster))
    if label := platforms.platform_labels(beside).get(item.name):
        return label
    owner = clean(path.absolute().parent.name)  # it may lie in the student's own folder
    if (label := platforms.platform_labels([Item(owner)]).get(owner)) and label.origin.platform:
        return replace(label, file=item.name)
    names = [other.name for other in beside]
    if layout == "canvas" or platforms.has_canvas_numbers(names):
        label = platforms.canvas_labels(names).get(item.name)
    # Canvas hands out no folders, and a whole download may have numbers in its name.
    if label and (path.is_dir() or len(_students_in(item, "auto").submissions) > 2):
        return None
    return label


def _beside(path: Path, item: Item) -> list[Item]:
    """An item and, by name only, its neighbours on the disk."""
    names: set[str] = set()
    with suppress(OSError):
        names = {clean(other.name) for other in path.absolute().parent.iterdir()}
    return [item, *(Item(name) for name in sorted(names - {item.name, GRADESCOPE_ROSTER}))]


def _students_in(folder: Item, layout: str) -> Download:
    """The class in a folder. If it holds one solution, there are no submissions."""
    items = folder.children
    labels, note = _platform_labels(items, layout)
    if labels:
        # The platform names all of its students, so anything else counts only if it is work.
        rest = plain.possible_students([item for item in items if item.name not in labels])
        labels |= plain.plain_labels([item for item in rest if item.has_work])
        return Download(_submissions(items, labels), True, note)

    students = plain.possible_students(items)
    if inner := _inner_classes(items, layout):
        return _joined(inner, [item for item in students if item not in inner])
    if layout == "canvas":
        return Download([], False)

    is_class, is_certain = (bool(students), True) if layout == "plain" else plain.is_class(items)
    if not is_class:
        return Download([], False, "" if is_certain else _AS_ONE)
    note = note or ("" if is_certain else _AS_PLAIN)
    return Download(_submissions(students, plain.plain_labels(students)), True, note)


def _platform_labels(items: Sequence[Item], layout: str) -> tuple[dict[str, Label], str]:
    """The labels that can be believed, and a note if others were not."""
    if layout == "plain":
        return {}, ""
    labels = platforms.platform_labels(items) if layout == "auto" else {}
    names = [item.name for item in items if item.name not in labels]
    canvas = platforms.canvas_labels(names)
    if layout == "canvas":
        return canvas, ""
    students = by_student(items, canvas)
    # One name proves little beside other work: it may be plot_1_2_a.png or grow_3_10_old.py.
    if len(students) < 2 or not any(item.has_work for theirs in students for item in theirs):
        others = [item for item in items if item.name not in canvas]
        if not students or any(item.has_work for item in others):
            return labels, ""
    solutions = sum(
        max(1, plain.count_solutions(as_uploaded(theirs, canvas).children)) if theirs[1:] else 1
        for theirs in students
    )
    if solutions >= 2 * len(students) or not platforms.has_canvas_numbers(names):
        return labels, _NOT_CANVAS
    return labels | canvas, ""


def _inner_classes(items: Sequence[Item], layout: str) -> dict[Item, Download]:
    """The folders that hold students in their turn: a wrapper, or one for each section."""
    students = plain.possible_students(items)
    if len(students) == 1 and not plain.is_workspace(items):
        inner = _students_in(students[0], layout)
        # With --layout plain any folder is a class, so a wrapper must hold several students.
        is_wrapper = len(inner.submissions) > 1 if layout == "plain" else inner.is_class
        return {students[0]: inner} if is_wrapper else {}

    # Beside other things, a folder of several solutions may be one student's drafts. So it must
    # have a name like "section 2", or else everything with work in it must clearly be a class.
    found = {}
    all_are_classes = True
    for item in students:
        is_named_so = plain.has_class_name(item)
        if not (is_named_so or (all_are_classes and item.has_work)):
            continue
        inner = _students_in(item, "auto" if layout == "plain" else layout)
        if inner.is_class and (is_named_so or not inner.note):
            found[item] = inner
        elif item.has_work and not plain.has_common_name(item):
            all_are_classes = False
    return {i: inner for i, inner in found.items() if all_are_classes or plain.has_class_name(i)}


def _joined(classes: dict[Item, Download], others: list[Item]) -> Download:
    """One class from several folders, and any work that lies beside them."""
    loose = [item for item in others if item.has_work]
    parts = {f"{folder.name}/": found.submissions for folder, found in classes.items()}
    parts[""] = _submissions(loose, plain.plain_labels(loose))
    uses = Counter(p.id for part in parts.values() for p in {p for s in part for p in s.people})

    def apart(person: Person, folder: str) -> Person:
        return Person(person.name, folder + person.id) if uses[person.id] > 1 else person

    submissions = [
        replace(one, people=tuple(apart(person, folder) for person in one.people))
        for folder, part in parts.items()
        for one in part
    ]
    notes = dict.fromkeys(found.note for found in classes.values() if found.note)
    return Download(submissions, True, " ".join(notes))


def _submissions(items: Sequence[Item], labels: dict[str, Label]) -> list[Submission]:
    return [latest_attempt(theirs, labels) for theirs in by_student(items, labels)]
