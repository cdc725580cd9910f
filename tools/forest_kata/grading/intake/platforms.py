"""How Canvas, Moodle, Blackboard, Brightspace and Gradescope name what students hand in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath

from forest_kata.errors import KataError
from forest_kata.grading.intake.files import GRADESCOPE_ROSTER, Item
from forest_kata.grading.intake.submissions import Origin, Person

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*)|\.zip)?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*\d\d(?:(?! - )\D)*)(?: - (?P<file>.+))?"
)
_BLACKBOARD = re.compile(
    r"(?P<title_and_login>.+?)_(?P<word>[^\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_CANVAS_OWNERS = (
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]{5})",
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>NUMBER)",
)
_CANVAS_REST = r"_(?:(?P<attachment>NUMBER)_(?P<file>.+)|(?P<kind>text|link)\.html)"
# A name can end in a digit and a file can begin with one, so long numbers are tried first.
_CANVAS = [
    re.compile((owner + _CANVAS_REST).replace("NUMBER", number))
    for owner in _CANVAS_OWNERS
    for number in (r"\d{4,}", r"\d{3,}", r"\d+")
]
# What Canvas adds to a file's name when it has seen that name before.
_CANVAS_REPEAT = re.compile(r"-(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})(?=(\.[A-Za-z]\w*)+$)")
CANVAS_FEEDBACK_TYPES = (".py", ".txt", ".md", ".ipynb", ".zip")  # the easiest to read first
LATE, HANDED_IN_BY = "late", "handed in by"
_KIND_FLAGS = {"text": ("text entry",), "onlinetext": ("text entry",), "link": ("URL entry",)}


@dataclass(frozen=True)
class Label:
    """What a platform's name for a file or folder says."""

    people: tuple[Person, ...]
    file: str = ""
    """The name that the student gave the file."""
    origin: Origin = field(default_factory=Origin)
    flags: tuple[str, ...] = ()


def platform_labels(items: Sequence[Item]) -> dict[str, Label]:
    """By name, the labels from every platform but Canvas, whose names can occur by chance."""
    names = [item.name for item in items]
    labels = {name: label for name in names if (label := _moodle(name) or _brightspace(name))}
    return _blackboard(names) | _gradescope(items) | labels


def canvas_labels(names: Sequence[str]) -> dict[str, Label]:
    labels = {}
    for name, match in _canvas_matches(names).items():
        file = _CANVAS_REPEAT.sub("", match["file"] or f"{match['kind']}.html", count=1)
        flags = ((LATE,) if match["late"] else ()) + _KIND_FLAGS.get(match["kind"], ())
        origin = Origin("Canvas", _canvas_feedback_path(match, file))
        labels[name] = Label((Person(match["name"], match["id"]),), file, origin, flags)
    return labels


def _canvas_feedback_path(match: re.Match[str], file: str) -> str:
    """Canvas shows feedback under the name of the student's upload, so it has to be of that type.

    It takes the first two numbers for the ids, and skips a name that ends in `_link...`.
    """
    kind = PurePosixPath(file).suffix.lower()
    if not match["attachment"] or kind not in CANVAS_FEEDBACK_TYPES:
        return ""
    name = re.sub(r"[\W\d_]", "", match["name"]) or "group"
    return f"{name}_{match['id']}_{match['attachment']}_feedback{kind}"


def has_canvas_numbers(names: Sequence[str]) -> bool:
    """False if the numbers in these names behave like dates or course codes, and not like ids."""
    matches = list(_canvas_matches(names).values())
    ids = {match["id"] for match in matches}
    people = {(match["name"], match["id"]) for match in matches}
    if len(people) >= 1.5 * len(ids):  # an id has one name, but for the odd group's
        return False
    if len(people) == 1 and re.fullmatch(r"20\d\d", matches[0]["id"]):
        name = matches[0]["name"]
        has_month = any(0 < len(match["attachment"] or "") <= 2 for match in matches)
        return name.isalpha() and name.islower() and not has_month
    return True


def _canvas_matches(names: Sequence[str]) -> dict[str, re.Match[str]]:
    found = {name: next(filter(None, (p.fullmatch(name) for p in _CANVAS)), None) for name in names}
    return {name: match for name, match in found.items() if match}


def _moodle(name: str) -> Label | None:
    if not (match := _MOODLE.fullmatch(name)):
        return None
    person = Person(match["name"], match["id"] or match["name"])  # the default group has no number
    # Releases before 4.1 need the last underscore, and all skip a name that begins with . or ~.
    folder = f"{person.name.replace('_', ' ').lstrip('.~')}_{person.id}_assignsubmission_file_"
    origin = Origin("Moodle", f"{folder}/feedback.txt" if match["id"] else "")
    return Label((person,), match["file"] or "", origin, _KIND_FLAGS.get(match["kind"], ()))


def _brightspace(name: str) -> Label | None:
    if not (match := _BRIGHTSPACE.fullmatch(name)):
        return None
    group, _, student = match["name"].rpartition(" - ")
    flags = (f"{HANDED_IN_BY} {student}",) if group else ()
    person = Person(group or student, match["id"])
    origin = Origin("Brightspace", f"{name[: match.end('time')]}/feedback.txt", match["time"])
    return Label((person,), match["file"] or "", origin, flags)


def _blackboard(names: Sequence[str]) -> dict[str, Label]:
    matches = [match for name in names if (match := _BLACKBOARD.fullmatch(name))]
    # The word "attempt" is translated. Another is believed if it has a receipt, or if it is the
    # same for several logins, which a student's name in that place would not be.
    words = {"attempt"} | {match["word"] for match in matches if not match["file"]}
    if len({m["word"] for m in matches}) == 1 < len({m["title_and_login"] for m in matches}):
        words.add(matches[0]["word"])
    matches = [match for match in matches if match["word"] in words]
    # Both the title and a login can hold underscores, but only the title is the same for all.
    titles = [match["title_and_login"].split("_")[:-1] for match in matches]
    shared = takewhile(lambda pieces: len(set(pieces)) == 1, zip(*titles, strict=False))
    title_length = sum(len(pieces[0]) + 1 for pieces in shared)
    labels = {}
    for match in matches:
        login = match["title_and_login"][title_length:]
        origin = Origin("Blackboard", time=match["time"])
        labels[match.string] = Label((Person(login, login),), match["file"] or "", origin)
    return labels


def _gradescope(items: Sequence[Item]) -> dict[str, Label]:
    matches = [match for item in items if (match := re.fullmatch(r"submission_(\d+)", item.name))]
    if not matches:
        return {}
    roster = next((_roster(item) for item in items if item.name == GRADESCOPE_ROSTER), {})
    return {m[0]: Label(roster.get(m[0]) or (Person(m[0], m[1]),)) for m in matches}


def _roster(file: Item) -> dict[str, tuple[Person, ...]]:
    """Who is behind each folder of a Gradescope export."""
    import yaml

    try:
        # The base loader builds only strings, so an id keeps its leading zeros.
        entries = yaml.load(file.roster, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: tuple(
                Person(str(who[":name"]), str(who.get(":sid") or who.get(":email", "")))
                for who in entry[":submitters"]
            )
            for folder, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError):
        reason = file.problem or "it does not list each submission's :submitters"
        raise KataError(f"{GRADESCOPE_ROSTER} cannot be read: {reason}.") from None
