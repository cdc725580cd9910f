"""How Canvas, Moodle, Blackboard, Brightspace and Gradescope name what students hand in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from forest_kata.classroom.downloads import GRADESCOPE_ROSTER, Item
from forest_kata.errors import KataError

_MOODLE = r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
_BLACKBOARD = r"(?P<login>.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
_BRIGHTSPACE = (
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) - "
    r"(?P<day>\w+\.? \d+, \d{4}) (?P<time>\d{3,4})\s(?P<half>[AP]M)(?: - (?P<file>.+))?"
)
_GRADESCOPE = r"submission_(?P<id>\d+)"
_CANVAS_ANONYMOUS = r"(?P<late>LATE_)?(?P<student>anon)_(?P<id>[^\W_]+)_\d+_(?P<upload>.+)"
_NO_DATE = r"(?![^_]*(?:_\D+)?_20\d\d_[01]?\d_)"
_CANVAS = r"(?P<student>.+?)(?P<late>_LATE|_late)?_(?P<id>\d{N,})_\d{N,}_(?P<upload>.+)"
# A name can end in a digit and a file can begin with one, so long numbers are tried first.
_PATTERNS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        *(_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _GRADESCOPE, _CANVAS_ANONYMOUS),
        *(_CANVAS.replace("N", digits) for digits in ("4", "3")),
        _NO_DATE + _CANVAS.replace("N", "1"),
    )
]
_CANVAS_REPEAT = re.compile(r"-\d+(?=\.\w+$)")


@dataclass(frozen=True)
class Person:
    name: str
    id: str


@dataclass(frozen=True)
class Upload:
    people: tuple[Person, ...]
    item: Item
    """Under the name that the student gave it."""
    attempt: str = ""
    """Later attempts sort later."""
    late: bool = False
    plain_name: str = ""
    """Its name without the number that Canvas adds when a file is handed in again."""


def recognise(items: Sequence[Item]) -> tuple[list[Upload], list[Item]]:
    """The uploads whose names say whose they are, and the other items."""
    found = [(item, _fields(item.name)) for item in items]
    logins = {fields["login"] for _, fields in found if "login" in fields}
    # Blackboard puts the assignment's title before each login, and both can hold underscores.
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*logins, strict=False))
    title = "".join(letters[0] for letters in shared).rfind("_") + 1
    roster = _roster(items)
    uploads = []
    for item, fields in found:
        if not fields:
            continue
        login = fields.get("login", "")[title:]
        person = Person(fields.get("student", login or item.name), fields.get("id", login))
        name = fields.get("upload") or fields.get("file") or item.name
        plain_name = _CANVAS_REPEAT.sub("", name) if "upload" in fields else name
        people = roster.get(item.name) or (person,)
        renamed = replace(item, name=name)
        uploads.append(Upload(people, renamed, _attempt(fields), "late" in fields, plain_name))
    return uploads, [item for item, fields in found if not fields]


def _fields(name: str) -> dict[str, str]:
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _PATTERNS)), None)
    return {key: text for key, text in match.groupdict().items() if text} if match else {}


def _attempt(fields: dict[str, str]) -> str:
    if "day" not in fields:
        return fields.get("attempt", "")
    moment = f"{fields['day'][:3]} {fields['day'].partition(' ')[2]} {fields['time']:0>4}"
    with suppress(ValueError):  # with no order, the attempts' files meet and are ambiguous
        return datetime.strptime(moment + fields["half"], "%b %d, %Y %I%M%p").isoformat()
    return ""


def _roster(items: Sequence[Item]) -> dict[str, tuple[Person, ...]]:
    """Who is behind each folder of a Gradescope export."""
    file = next((item for item in items if item.name == GRADESCOPE_ROSTER), None)
    if file is None:
        return {}
    import yaml

    try:
        # The base loader builds only strings, so an id keeps its leading zeros.
        entries = yaml.load(file.data or b"", getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: tuple(
                Person(str(who[":name"]), str(who.get(":sid") or who.get(":email", "")))
                for who in entry[":submitters"]
            )
            for folder, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        reason = file.trouble or "it does not list each submission's :submitters"
        raise KataError(f"{GRADESCOPE_ROSTER} cannot be read: {reason}.") from None
