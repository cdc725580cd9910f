"""What a folder of results remembers of its uploads from one run to the next."""

from collections.abc import Mapping
from zlib import crc32

from forest_kata.grading.cells import id_key, number_in
from forest_kata.grading.folder import ResultsFolder
from forest_kata.grading.upload.sheets import Sheet


class SheetRecord:
    def __init__(self, folder: ResultsFolder) -> None:
        self._folder, saved = folder, folder.read("sheet")
        self.column: str | None = saved.get("column")
        self.matches: dict[str, list[str]] = saved.get("matches", {})
        self._marks: dict[str, list[float | None]] = saved.get("marks", {})
        """For each student, the mark last seen in the sheet, and ours since.

        With [6, 8, 9], a sheet that shows 8 has had our first upload. One that shows 7 was edited.
        """
        self._zipped: dict[str, int] = saved.get("zipped", {})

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

    def changed_feedback(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Those that differ from the last zip's, unless all do. Notes them as zipped."""
        before, self._zipped = self._zipped, {path: crc32(t.encode()) for path, t in texts.items()}
        changed = {path: t for path, t in texts.items() if before.get(path) != self._zipped[path]}
        return changed if len(changed) < len(texts) else {}

    def save(self) -> None:
        stored = {"column": self.column, "matches": self.matches, "marks": self._marks}
        self._folder.store("sheet", stored | {"zipped": self._zipped})
