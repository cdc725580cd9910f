"""Gathers each student's uploads, and picks the attempt that counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from forest_kata.grading.intake.dates import possible_times
from forest_kata.grading.intake.files import Item
from forest_kata.grading.intake.platforms import CANVAS_FEEDBACK_TYPES, Label
from forest_kata.grading.intake.submissions import Origin, Person, Submission, submission_of


def by_student(items: Iterable[Item], labels: Mapping[str, Label]) -> list[list[Item]]:
    """The items that have a label, in a list for each student or group."""
    found: dict[tuple[Person, ...], list[Item]] = defaultdict(list)
    for item in items:
        if item.name in labels:
            found[labels[item.name].people].append(item)
    return list(found.values())


def as_uploaded(items: list[Item], labels: Mapping[str, Label]) -> Item:
    """One attempt as a folder. Files get their own names back, so that imports work."""
    if len(items) == 1 and labels[items[0].name].file == items[0].name:
        return items[0]  # a student's one file counts, even if it is called test_student.py
    files: list[tuple[str, Item]] = []
    for item in items:
        name = labels[item.name].file
        if item.is_folder and not name:  # the platform's folder, not the student's
            files += ((child.name, child) for child in item.children)
        else:
            files.append((name or item.name, item))
    uses = Counter(name for name, _ in files)
    return Item.folder("", (replace(f, name=name) if uses[name] == 1 else f for name, f in files))


def latest_attempt(items: list[Item], labels: Mapping[str, Label]) -> Submission:
    """One student's last attempt with code. A later one may be only a comment or a report."""
    at: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        at[labels[item.name].origin.time].append(item)
    times = sorted(at, key=possible_times)
    folders = [as_uploaded(at[time], labels) for time in times]
    attempts = [submission_of(labels[items[0].name].people, folder) for folder in folders]
    with_code = [n for n, attempt in enumerate(attempts) if attempt.sources or attempt.unread]
    *earlier, last = with_code or [len(attempts) - 1]

    flags = [flag for item in at[times[last]] for flag in labels[item.name].flags]
    if len(attempts) > 1:
        flags.append(f"attempt {last + 1} of {len(attempts)}")
    if any(possible_times(times[n])[-1] > possible_times(times[last])[0] for n in earlier):
        flags.append("the order of the attempts is unclear")
    if lost := {f for n in earlier for f in folders[n].written - folders[last].written}:
        flags.append(f"only an earlier attempt has {', '.join(sorted(lost))}")
    origin = min((labels[item.name].origin for item in at[times[last]]), key=_hardness_to_read)
    return replace(attempts[last], flags=tuple(dict.fromkeys(flags)), origin=origin)


def _hardness_to_read(origin: Origin) -> int:
    ranks = (
        n for n, kind in enumerate(CANVAS_FEEDBACK_TYPES) if origin.feedback_path.endswith(kind)
    )
    return next(ranks, len(CANVAS_FEEDBACK_TYPES))
