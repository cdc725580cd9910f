"""Late penalties and the instructor's own marks, which are laid over the computed ones each run."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from forest_kata.errors import KataError
from forest_kata.grading.cells import folded, id_key, number_in, read_rows
from forest_kata.grading.grade import Adjustment, Grade
from forest_kata.grading.intake.dates import possible_times
from forest_kata.grading.intake.platforms import LATE
from forest_kata.grading.intake.submissions import Person
from forest_kata.grading.marks import tidy
from forest_kata.grading.settings import Settings
from forest_kata.wording import plural

OVERRIDES = "overrides.csv"
_NOTE = ("note", "notes", "comment", "comments")
_CHANGED = "the work has changed since its mark was adjusted"
_LATE, _MAYBE_LATE = "after the due time", "its date may be after the due time"


class Override(NamedTuple):
    score: float | None = None
    note: str = ""


def read_overrides(folder: Path, people: Collection[Person], most: float) -> dict[Person, Override]:
    if (path := _overrides_file(folder)) is None:
        return {}
    rows = read_rows(path, lambda names: {"id", "score"} <= {*names}, "with id, score and note")
    if rows and "computed_score" in map(folded, rows[0]):
        raise KataError(f"{path} is a copy of the gradebook. Keep only id, score and note.")
    found: dict[Person, Override] = {}
    for row in rows[1:]:
        cells = dict(zip(map(folded, rows[0]), map(str.strip, row), strict=True))
        score = number_in(cells["score"])
        note = " ".join(c for name, c in cells.items() if name in _NOTE).strip()
        person = person_with(cells["id"], people, str(path))
        if cells["score"] and (score is None or score > most):
            problem = f"the score of {person.id} is {cells['score']!r}"
            raise KataError(f"In {path}, {problem}. It must be a number from 0 to {most:g}.")
        if person in found:
            raise KataError(f"{path} has two rows for {person.id}. Keep one.")
        found[person] = Override(None if score is None else tidy(score), note)
    return found


def person_with(id: str, people: Collection[Person], source: str) -> Person:
    """The student whose id in gradebook.csv this is. `source` is where it was written."""
    fitting = [p for p in people if p.id == id] or [p for p in people if id_key(p.id) == id_key(id)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        names = " and ".join(sorted(person.name for person in fitting))
        raise KataError(f"{source} has the id {id!r}, which fits {names}.")
    advice = "Copy it from the id column of gradebook.csv, which has those who handed in."
    if named := [person.id for person in people if folded(person.name) == folded(id)]:
        advice = f"Did you mean {' or '.join(named)}?"
    raise KataError(f"{source} has the id {id!r}, which is no student's. {advice}")


def adjusted(grade: Grade, before: Grade | None, override: Override, settings: Settings) -> Grade:
    """`before` is the student's row from the last run, which the instructor has seen."""
    ours = (_CHANGED, _LATE, _MAYBE_LATE)
    flags = [flag for flag in grade.flags if flag not in ours] + _lateness(grade, settings)
    review = [reason for reason in grade.review if reason not in ours]
    review += [flag for flag in flags if flag == _MAYBE_LATE]
    penalty = settings.late_penalty if {LATE, _LATE} & {*flags} else 0
    score, adjustment = grade.computed_score, None
    if penalty or override != Override():
        work = _adjusted_for(before, override) or grade.work
        adjustment = Adjustment(
            late_penalty=penalty, score=override.score, note=override.note, work=work
        )
        if override.score is not None:
            score = override.score
        elif score is not None:
            score = tidy(max(0, score - penalty))
        if work != grade.work:
            flags, review = [*flags, _CHANGED], [*review, _CHANGED]
    return replace(grade, score=score, adjustment=adjustment, flags=flags, review=review)


def lateness_notes(grades: list[Grade], settings: Settings) -> list[str]:
    untimed = sum(g.platform != "Canvas" and not (settings.due and g.handed_in) for g in grades)
    if not (settings.late_penalty and untimed):
        return []
    cause = "no due time is set" if all(g.handed_in for g in grades) else "their files show no time"
    return [f"late-penalty cannot reach {plural(untimed, 'student')}: {cause}. Use {OVERRIDES}."]


def describe(grade: Grade) -> str:
    """How the score came from the computed one, and the instructor's note."""
    if not (made := grade.adjustment):
        return ""
    computed = "no mark" if grade.computed_score is None else f"{grade.computed_score:g}"
    if made["score"] is not None:
        change = f"Set by the instructor. The checker gave {computed}."
    elif made["late_penalty"] and grade.score is not None:
        change = f"The checker gave {computed}, less {made['late_penalty']:g} for lateness."
    else:
        change = ""
    return f"{change} {made['note']}".strip()


def _adjusted_for(before: Grade | None, override: Override) -> str:
    """The work that an adjustment was made for. Editing an override makes it anew."""
    if before and (old := before.adjustment) and (old["score"], old["note"]) == override:
        return old["work"]
    return before.work if before and override != Override() else ""


def _lateness(grade: Grade, settings: Settings) -> list[str]:
    if not (settings.due and grade.handed_in):
        return []
    due = tuple(settings.due.timetuple())[:5]  # to the minute, as students see it
    late = [time[:5] > due for time in possible_times(grade.handed_in)]
    return [_LATE] if all(late) else [_MAYBE_LATE] if any(late) else []


def _overrides_file(folder: Path) -> Path | None:
    found = sorted(file for file in folder.glob("*") if file.name.lower().startswith("overrides."))
    files = [file for file in found if file.name.lower() == OVERRIDES]
    if found and not files:
        raise KataError(f'{found[0]} cannot be read. Save it as {OVERRIDES}, in "CSV UTF-8".')
    return next(iter(files), None)
