"""What a folder of results remembers of its sheet from one run to the next."""

from collections.abc import Mapping

from forest_kata.grading.folder import ResultsFolder
from forest_kata.grading.spreadsheet import id_key, number_in
from forest_kata.grading.upload.sheets import Sheet


class SheetRecord:
    def __init__(self, folder: ResultsFolder) -> None:
        self._folder, saved = folder, folder.read("sheet")
        self.column: str | None = saved.get("column")
        self.matches: dict[str, list[str]] = saved.get("matches", {})
        self._marks: dict[str, list[float | None]] = saved.get("marks", {})
        """For each student, the mark last seen in the sheet, and ours since."""

    def changed_by_hand(self, sheet: Sheet, marks: Mapping[int, str]) -> list[int]:
        """The rows whose mark a person has set on the platform. Notes `marks` as written."""
        if self.column != sheet.title:
            self.column, self._marks = sheet.title, {}
        found = []
        for row in sheet.students:
            there, id = number_in(sheet.rows[row][sheet.column]), id_key(sheet.id_of(row))
            # The first fill replaces what it finds. One that it passes over is a person's.
            known = self._marks.get(id, [there if row in marks else None])
            if there in known:
                known = known[known.index(there) :]
            if row in marks and number_in(marks[row]) not in known:
                known.append(number_in(marks[row]))
            if row in marks and there is not None and there not in known:
                found.append(row)
            self._marks[id] = known
        return found

    def save(self) -> None:
        stored = {"column": self.column, "matches": self.matches, "marks": self._marks}
        self._folder.store("sheet", stored)
