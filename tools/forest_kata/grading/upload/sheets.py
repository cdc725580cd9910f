"""The grade sheets that Canvas, Moodle, Brightspace and Blackboard export."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.grading.cells import Cells, folded, number_in, read_rows

_NAME_COLUMNS = ("student", "lastname", "firstname", "last name", "first name", "full name")
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade)")
_MOODLE_PARTICIPANT = re.compile(r"[^\d#]{2,}\d+")


@dataclass(frozen=True)
class SheetFormat:
    is_header: Callable[[Cells], bool]
    keys: tuple[str, ...]
    """The columns that identify a student. The first is the one in the download's names."""
    is_marks: Callable[[str], object]
    """Whether a column of this name takes marks."""
    maximum: str = ""
    """Finds the maximum in that name."""


_FORMATS = {
    "Canvas": SheetFormat(
        lambda names: names[:2] == ["student", "id"] or names[1:3] == ["firstname", "id"],
        ("id", "sis user id", "sis login id"),
        lambda name: re.search(r"\(\d+\)$", name) and not _CANVAS_TOTAL.search(name),
    ),
    "Brightspace": SheetFormat(
        lambda names: "end-of-line indicator" in names or "orgdefinedid" in names,
        ("username", "orgdefinedid", "email"),
        lambda name: re.search(r" points grade( <.*>)?$", name),
        r"maxpoints:([\d.,]+)",
    ),
    "Blackboard": SheetFormat(
        lambda names: any(re.search(r"\| ?\d+$", name) for name in names) and len(names) > 1,
        ("username", "student id"),
        lambda name: re.search(r"\| ?\d+$", name) and "up to" not in name,  # that is a total
        r"\[[^\[\d]*([\d.,]+)[^\[]*$",
    ),
    # Its names are in the teacher's language, but two of them are alike: "Last modified (...)".
    "Moodle": SheetFormat(
        lambda names: "identifier" in names or _has_twin_names(names),
        ("identifier", "email address", "username", "id number"),
        lambda name: name == "grade",
    ),
}


@dataclass(frozen=True)
class Sheet:
    platform: str
    rows: list[Cells]
    """The header first."""
    column: int
    """The one for the marks."""
    maximum: str
    """As the sheet writes it."""

    @property
    def title(self) -> str:
        return self.rows[0][self.column]

    @cached_property
    def names(self) -> Cells:
        return list(map(folded, self.rows[0]))

    @cached_property
    def key_columns(self) -> list[int]:
        names = self.names
        keys = [names.index(key) for key in _FORMATS[self.platform].keys if key in names]
        return keys or [0 if self.platform == "Moodle" else min(2, len(names) - 1)]

    @cached_property
    def students(self) -> dict[int, tuple[str, Cells]]:
        """For the number of each student's row, their name and their ids."""
        names, keys = self.names, self.key_columns
        named = [at for at, name in enumerate(names) if name in _NAME_COLUMNS]
        if self.platform == "Moodle" and "identifier" not in names:
            named = [1]
        found = {}
        for number, row in enumerate(self.rows[1:], start=1):
            ids = [row[at].strip().lstrip("#") for at in keys]
            if self.platform == "Moodle" and _MOODLE_PARTICIPANT.fullmatch(ids[0]):
                ids[0] = re.sub(r"\D", "", ids[0])
            if any(ids) and "points possible" not in folded(row[0]):
                found[number] = " ".join(row[at].strip() for at in named), ids
        return found

    def id_of(self, row: int) -> str:
        return next(filter(None, self.students[row][1]))


def read_sheet(path: Path, column: str | None, out_of: float | None) -> Sheet:
    def platforms(names: Cells) -> list[str]:
        return [platform for platform, layout in _FORMATS.items() if layout.is_header(names)]

    wanted = "as Canvas, Moodle, Brightspace or Blackboard exports them"
    if not (rows := read_rows(path, lambda names: bool(platforms(names)), wanted)):
        raise KataError(f"{path} is empty.")
    platform = platforms(list(map(folded, rows[0])))[0]
    at = _marks_column(path, platform, rows[0], column)
    maximum = f"{out_of:g}" if out_of else _maximum(platform, rows, at)
    if not number_in(maximum):
        raise KataError(
            f"{path} gives no number of points for {rows[0][at]!r}. The kit writes points, not a "
            "scale or letters.\nIf the column takes points, give its maximum: --out-of 10"
        )
    return Sheet(platform, rows, at, maximum)


def _marks_column(path: Path, platform: str, header: Cells, wanted: str | None) -> int:
    names = list(map(folded, header))
    choices = [at for at, name in enumerate(names) if _FORMATS[platform].is_marks(name)]
    pool = choices or [at for at, name in enumerate(names) if name]
    if wanted:
        exact = [at for at in pool if folded(wanted) in (names[at], folded(_title(header[at])))]
        choices = exact or [at for at in pool if folded(wanted) in names[at]]
    if len(choices) == 1:
        return choices[0]
    problem = f"No one column of {path} is {wanted!r}" if wanted else "Which column takes the marks"
    titles = [_title(header[at]) for at in pool]
    shown = (t if titles.count(t) == 1 else header[at] for at, t in zip(pool, titles, strict=True))
    options = "".join(f'\n  --column "{title}"' for title in shown)
    raise KataError(f"{problem}{'.' if wanted else f' in {path}?'} Add one of these:{options}")


def _title(name: str) -> str:
    """Without the id or the maximum that the platform adds."""
    return re.sub(r"(?i) ?(\(\d+\)|points grade( <.*>)?|(\[[^\[]*)?\| ?\d+)$", "", name.strip())


def _maximum(platform: str, rows: list[Cells], column: int) -> str:
    if platform == "Canvas":
        return next((row[column] for row in rows if "points possible" in folded(row[0])), "")
    if platform == "Moodle":
        names = list(map(folded, rows[0]))
        at = names.index("maximum grade") if "maximum grade" in names else column + 1
        is_there = "identifier" not in names or "maximum grade" in names
        return rows[1][at] if is_there and rows[1:] and at < len(names) else ""
    found = re.search(_FORMATS[platform].maximum, folded(rows[0][column]))
    return found[1] if found else ""


def _has_twin_names(names: Cells) -> bool:
    stems = [name.partition(" (")[0] for name in names if re.search(r" \(\D+\)$", name)]
    return len(set(stems)) < len(stems)
