"""Stand-ins for the course platforms: what each exports, and the rules by which it imports.

The rules follow Canvas's gradebook_importer.rb and abstract_assignment.rb, Moodle's
importgradeslib.php and importziplib.php, and the vendors' docs for Brightspace and Blackboard.
"""

import csv
import io
import re
import zipfile
from typing import NamedTuple


class Student(NamedTuple):
    first: str
    last: str
    number: int
    group: str = ""
    late: bool = False

    @property
    def login(self):
        return f"u{self.number}"


def as_csv(rows, separator=",", encoding="utf-8"):
    csv.writer(page := io.StringIO(), delimiter=separator).writerows(rows)
    return page.getvalue().encode(encoding)


def rows_in(data, encoding="utf-8"):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline="")))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Canvas:
    @staticmethod
    def file(s, name="hw.py"):
        owner = re.sub(r"\W", "", s.group or s.last + s.first).lower()
        return f"{owner}_{'LATE_' if s.late else ''}{s.number}_{s.number + 50000}_{name}"

    @staticmethod
    def sheet(students):
        return [
            ["Student", "ID", "SIS Login ID", "Section", "Quiz (7)", "Forest (8)", "Final Score"],
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
            *(
                [f"{s.last}, {s.first}", str(s.number), s.login, "A", "4", "", "80"]
                for s in students
            ),
        ]

    @staticmethod
    def marks(data):
        header, *rows = rows_in(data)
        assert header[:4] == ["Student", "ID", "SIS Login ID", "Section"]
        at = next(at for at, name in enumerate(header) if name.endswith("(8)"))
        return {int(row[1]): float(row[at]) for row in rows if row[1] and row[at] not in ("", "EX")}

    @staticmethod
    def feedback(data):
        found = {}
        for name, content in members(data).items():
            pieces = name.rpartition("/")[2].split("_")
            user, attachment = [int(piece) for piece in pieces if piece.isdigit()][:2]
            assert attachment == user + 50000
            assert not pieces[-1].startswith("link")
            assert not name.startswith("._")
            found[user] = content
        return found


class Moodle:
    @staticmethod
    def file(s, name="hw.py"):
        # A group's number is its own, and here is also that of the first participant.
        owner = f"{s.group}_1000" if s.group else f"{s.first} {s.last}_{s.number}"
        return f"{owner}_assignsubmission_file/{name}"

    @staticmethod
    def sheet(students):
        header = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission)"
        return [
            [*header.split(","), "Last modified (grade)", "Feedback comments"],
            *(
                [
                    f"Participant {s.number}",
                    f"{s.first} {s.last}",
                    s.group,
                    "",
                    "20.00",
                    *"--",
                    "- ok",
                ]
                for s in students
            ),
        ]

    @staticmethod
    def marks(data):
        header, *rows = rows_in(data)
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        assert all(row["Feedback comments"] == "- ok" for row in rows)
        marks = {int(r["Identifier"][len("Participant ") :]): r["Grade"] for r in rows}
        return {n: float(mark) for n, mark in marks.items() if mark and 0 <= float(mark) <= 20}

    @staticmethod
    def feedback(data):
        found = {}
        for path, content in members(data).items():
            name, number, plugin, kind, rest = path.replace("/", "").split("_", 4)
            assert (plugin, kind, rest) == ("assignsubmission", "file", "feedback.txt")
            assert name[0] not in ".~"
            found[name if name.startswith("Team") else int(number)] = content
        return found


class Brightspace:
    @staticmethod
    def file(s, name="hw.py"):
        group = f"{s.group} - " if s.group else ""
        day = 25 if s.late else 24
        return f"{s.number + 7000}-55 - {group}{s.first} {s.last} - Sep {day}, 2024 926 PM/{name}"

    @staticmethod
    def sheet(students):
        column = "Forest Points Grade <Numeric MaxPoints:20 Weight:10>"
        return [
            [
                "OrgDefinedId",
                "Username",
                "Last Name",
                "First Name",
                column,
                "End-of-Line Indicator",
            ],
            *([f"#{s.number}", f"#{s.login}", s.last, s.first, "", "#"] for s in students),
        ]

    @staticmethod
    def marks(data):
        header, *rows = rows_in(data)
        assert (header[0], header[-1]) == ("OrgDefinedId", "End-of-Line Indicator")
        assert " Points Grade" in header[4]
        assert all(row[-1] == "#" for row in rows)
        return {int(row[0][1:]): float(row[4]) for row in rows if row[4]}

    @staticmethod
    def feedback(data):
        folder = r"(\d+)-55 - [^/]+ - Sep 2\d, 2024 926 PM/[^/]+"
        return {int(re.fullmatch(folder, n)[1]) - 7000: text for n, text in members(data).items()}


class Blackboard:
    @staticmethod
    def file(s, name="hw.py"):
        return f"Forest_{s.login}_attempt_2024-09-{25 if s.late else 24}-21-26-05_{name}"

    @staticmethod
    def sheet(students):
        header = ["Last Name", "First Name", "Username", "Forest [Total Pts: 20 Score] |8"]
        return [
            [*header, "Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"],
            *([s.last, s.first, s.login, "Needs Grading", "", "", "Hi.", ""] for s in students),
        ]

    @staticmethod
    def marks(data):
        assert data.startswith(b'\xef\xbb\xbf"Last Name","First Name","Username"')
        header, *rows = rows_in(data, "utf-8-sig")
        assert header[3].endswith("|8")
        return {int(row[2][1:]): float(row[3]) for row in rows if row[3] != "Needs Grading"}

    @staticmethod
    def feedback(sheet):
        return {int(row[2][1:]): row[6].encode() for row in rows_in(sheet, "utf-8-sig")[1:]}
