"""Finds each student's rows in an exported sheet. What is not certain is left for a person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forest_kata.errors import KataError
from forest_kata.grading.cells import folded, id_key
from forest_kata.grading.grade import Grade
from forest_kata.grading.intake.platforms import HANDED_IN_BY
from forest_kata.grading.upload.sheets import Sheet

NOT_IN_SHEET = "is not in the sheet"
type Matches = Mapping[str, Sequence[str]]
"""For an id in gradebook.csv, the ids in the sheet that the instructor has given for it."""


@dataclass(frozen=True)
class Matching:
    grades: dict[int, Grade]
    """By the number of the sheet's row."""
    unsettled: list[tuple[Grade, str, list[str]]]
    """Each with the reason, and the sheet's ids that it may be."""


def match(grades: Sequence[Grade], sheet: Sheet, given: Matches) -> Matching:
    roster = _Roster(sheet)
    # A remembered id may be that of a student who has since left the course.
    found = {row: g for g in grades for id in given.get(g.id, ()) for row in roster.rows_with(id)}
    claims = [(grade, *roster.rows_for(grade)) for grade in grades if grade.id not in given]
    claimed = Counter([*found, *(row for _, rows, _ in claims for row in rows)])
    unsettled = []
    for grade, rows, is_group in claims:
        ids = [sheet.id_of(row) for row in rows]
        if not rows:
            is_team = any(flag.startswith(HANDED_IN_BY) for flag in grade.flags)
            reason = "is a group" if is_team else NOT_IN_SHEET
            unsettled.append((grade, reason, ["ONE,TWO,THREE" if is_team else "THEIR_ID"]))
        elif len(rows) > 1 and not is_group:
            unsettled.append((grade, "has namesakes in the sheet", ids))
        elif any(claimed[row] > 1 for row in rows):
            rival = found.get(rows[0])
            if rival and rival.student == grade.student:  # another member has handed in again
                ids = [",".join(given[rival.id])]
            unsettled.append((grade, "fits the same row as another hand-in", ids))
        else:
            found |= dict.fromkeys(rows, grade)
            if roster.is_one_member(grade, rows[0]):
                reason = f"may be a group: only {roster.students[rows[0]][0]} has its mark"
                unsettled.append((grade, reason, [f"{ids[0]},OTHER,OTHER"]))
    unsettled += [
        (g, "is left out, as matched", ["THEIR_ID"]) for g in grades if given.get(g.id) == []
    ]
    strangers = sum(reason == NOT_IN_SHEET and bool(g.platform) for g, reason, _ in unsettled)
    if strangers > max(3, len(grades) / 2):
        raise KataError(
            f"{strangers} of the {len(grades)} students are not in this {sheet.platform} sheet, "
            "so it was not filled in. Is it another class's or assignment's, or anonymous?"
        )
    return Matching(found, unsettled)


def merged_matches(
    remembered: Matches, new: Matches, sheet: Sheet, earlier: Sequence[Grade]
) -> dict[str, list[str]]:
    """A row that is given to a student now is taken from whoever had it."""
    roster, owners = _Roster(sheet), dict[int, str]()
    for ours, theirs in new.items():
        for id in theirs:
            if len(rows := roster.rows_with(id)) != 1:
                raise KataError(f"--match has {id!r}, which is not the id of one row of the sheet.")
            if owners.setdefault(rows[0], ours) != ours:
                raise KataError(f"--match gives {id} to both {owners[rows[0]]} and {ours}.")
    kept = {
        ours: [id for id in theirs if owners.keys().isdisjoint(roster.rows_with(id))]
        for ours, theirs in remembered.items()
    }
    for grade in earlier:
        rows, _ = roster.rows_for(grade)
        if grade.id not in kept and len(rows) == 1 and rows[0] in owners:
            kept[grade.id] = []
    return kept | {ours: list(theirs) for ours, theirs in new.items()}


class _Roster:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self.students = sheet, sheet.students
        self._by_id, self._by_link, self._by_name, self._by_cell = (
            defaultdict[str, list[int]](list) for _ in range(4)
        )
        for row, (name, ids) in self.students.items():
            self._by_link[id_key(ids[0])].append(row)
            self._by_name[_words(name)].append(row)
            for key in {id_key(id) for id in ids if id}:
                self._by_id[key].append(row)
            for cell in set(map(folded, sheet.rows[row][1 : sheet.column])) - {folded(name)}:
                self._by_cell[cell].append(row)

    def rows_with(self, id: str) -> list[int]:
        return self._by_link[id_key(id)] or self._by_id[id_key(id)]

    def rows_for(self, grade: Grade) -> tuple[list[int], bool]:
        """The rows that may be this grade's, and whether they are the members of a group."""
        by_name = self._by_name[_words(grade.student)] if _words(grade.student) else []
        if not grade.platform:  # its id is a file's name, or a student number
            by_id = self._by_id[id_key(grade.id)] or self._by_id[id_key(grade.student)]
            return by_id or by_name, False
        # Brightspace's folders have a number that is in none of its sheets.
        if grade.platform != self._sheet.platform or grade.platform == "Brightspace":
            return by_name, False
        linked = self._by_link[id_key(grade.id)]
        if grade.platform != "Moodle":
            return linked, False
        # A group's folder has the group's number, which may also be some participant's.
        if members := self._by_cell[folded(grade.student)]:
            return members, True
        return [row for row in linked if self._is_named(grade, row)], False

    def is_one_member(self, grade: Grade, row: int) -> bool:
        """Canvas gives a group's work the group's name, and the id of any one of its members."""
        letters = [
            sorted(_words(n).replace(" ", "")) for n in (grade.student, self.students[row][0])
        ]
        return grade.platform == "Canvas" and letters[0] != letters[1]

    def _is_named(self, grade: Grade, row: int) -> bool:
        is_anonymous = folded(self._sheet.rows[row][0]).startswith(folded(grade.student))
        words = set(_words(self.students[row][0]).split())
        is_garbled = "?" in self.students[row][0]  # saved in an encoding that lacks its letters
        return (
            is_anonymous
            or is_garbled
            or (bool(words) and words <= set(_words(grade.student).split()))
        )


def _words(name: str) -> str:
    """The same in any order, and whatever stands between them."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))
