"""Finds each student's rows in an exported sheet. What is not certain is left for a person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forest_kata.errors import KataError
from forest_kata.grading.grade import Grade
from forest_kata.grading.spreadsheet import folded, id_key
from forest_kata.grading.upload.sheets import Sheet

Matches = Mapping[str, Sequence[str]]
"""For an id in gradebook.csv, the ids in the sheet that the instructor has given for it."""


@dataclass(frozen=True)
class Matching:
    grades: dict[int, Grade]
    """By the number of the sheet's row."""
    unsettled: list[tuple[Grade, str, list[str]]]
    """Each with the reason, and the sheet's ids that it may be."""


def match(grades: Sequence[Grade], sheet: Sheet, given: Matches) -> Matching:
    roster = _Roster(sheet)
    found = {roster.row_of(id): grade for grade in grades for id in given.get(grade.id, ())}
    if len(found) < sum(len(given.get(grade.id, ())) for grade in grades):
        raise KataError("--match gives one row of the sheet to two students. Match one anew.")
    claims = [(grade, *roster.rows_for(grade)) for grade in grades if grade.id not in given]
    claimed = Counter([*found, *(row for _, rows, _ in claims for row in rows)])
    unsettled = []
    for grade, rows, is_group in claims:
        ids = [sheet.id_of(row) for row in rows]
        if not rows:
            unsettled.append((grade, "is not in the sheet, or is a group", ids))
        elif len(rows) > 1 and not is_group:
            unsettled.append((grade, "has namesakes in the sheet", ids))
        elif any(claimed[row] > 1 for row in rows):
            unsettled.append((grade, "fits the same row as another student", ids))
        else:
            found |= dict.fromkeys(rows, grade)
            if roster.is_one_member(grade, rows[0]):
                reason = f"may be a group: only {roster.students[rows[0]][0]} has its mark"
                unsettled.append((grade, reason, [f"{ids[0]},OTHER,OTHER"]))
    return Matching(found, unsettled)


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

    def row_of(self, id: str) -> int:
        if len(rows := self._by_link[id_key(id)] or self._by_id[id_key(id)]) != 1:
            raise KataError(f"--match has {id!r}, which is not the id of one row of the sheet.")
        return rows[0]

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
        return is_anonymous or (bool(words) and words <= set(_words(grade.student).split()))


def _words(name: str) -> str:
    """The same in any order, and whatever stands between them."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))
