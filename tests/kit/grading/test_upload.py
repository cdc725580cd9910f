"""The instructor's sheets, however they were saved, and the traps of each platform."""

import ast
import json
from dataclasses import replace

import pytest

from forest_kata.course.paths import KIT
from forest_kata.errors import KataError
from forest_kata.grading.adjustments import Override, read_overrides
from forest_kata.grading.folder import ResultsFolder
from forest_kata.grading.grade import grade_of
from forest_kata.grading.intake.layouts import read_class
from forest_kata.grading.intake.submissions import NoVerdict, Person
from forest_kata.grading.settings import settings_from
from forest_kata.grading.upload.feedback_zip import feedback_zip
from forest_kata.grading.upload.filling import marks_for, sheet_csv
from forest_kata.grading.upload.matching import match
from forest_kata.grading.upload.record import SheetRecord
from forest_kata.grading.upload.sheets import Sheet, read_sheet
from handins import PREDICT_ONLY, notebook, write, zipped
from platforms import Blackboard, Brightspace, Canvas, Moodle, Student, as_csv, members, rows_in

ZOE = Student("Zoë", "Öz", 1000)
PEOPLE = [Person("Ann", "00123"), Person("Zoë", "-zoë.py")]
SAVED_AS = {
    "excel": lambda rows: as_csv(rows, encoding="utf-8-sig"),
    "german excel": lambda rows: b"sep=;\r\n" + as_csv(rows, ";", "cp1252"),
    "unicode text": lambda rows: as_csv(rows, "\t", "utf-16"),
    "title and gaps": lambda rows: as_csv([["My class"], [], rows[0], ["", ""], *rows[1:], []]),
    "spare columns": lambda rows: as_csv([[*row, "", ""] for row in rows]).replace(b"\r\n", b"\r"),
}


def grade(student, id, platform="", score=50):
    blank = grade_of(NoVerdict("error", ""), settings_from({}).rubric)
    return replace(blank, student=student, id=id, platform=platform, score=score)


def fill(folder, export, grades, column=None, out_of=None):
    sheet = read_sheet(write(folder, {"e.csv": export}) / "e.csv", column, out_of)
    found = match(grades, sheet, {}).grades
    return sheet_csv(sheet, found, marks_for(sheet, found), {"": "Well done."})


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("platform", [Canvas, Moodle, Brightspace, Blackboard])
def test_a_sheet_is_filled_alike_however_it_was_saved(tmp_path, platform, save):
    rows, column = platform.sheet([ZOE]), "Forest" if platform is Canvas else None
    clean = fill(tmp_path, as_csv(rows), [grade("Öz_Zoë", "Öz_Zoë.py")], column)
    assert platform.marks(clean) == {1000: 10}
    assert fill(tmp_path, save(rows), [grade("Öz_Zoë", "Öz_Zoë.py")], column) == clean
    cells = zip(sum(rows, []), sum(rows_in(clean, "utf-8-sig"), []), strict=True)  # noqa: RUF017
    assert sum(old != new for old, new in cells) == (3 if platform is Blackboard else 1)


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_overrides_are_read_however_they_were_saved(tmp_path, save):
    rows = [["Note", " ID", "Score"], ["Très bien; a, b", "123", "87,5"], ["", "'-ZOË.py", "0"]]
    write(tmp_path, {"Overrides.CSV": save(rows)})
    expected = [Override(87.5, "Très bien; a, b"), Override(0, "")]
    assert read_overrides(tmp_path, PEOPLE, 100) == dict(zip(PEOPLE, expected, strict=True))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "overrides.csv",
            "id,score,note\nAnn,1,",
            "'Ann', which is no student's. Did you mean 00123",
        ),
        ("overrides.csv", "id,score,note\n123,850,", "from 0 to 100"),
        ("overrides.csv", "id,score,note\n123,-5,", "from 0 to 100"),
        ("overrides.csv", "id,score,note\n123,1,\n0123,2,", "two rows for 00123"),
        ("overrides.csv", "id,score,note\n123,8,5,good", "more cells"),
        ("overrides.csv", 'id,score,note\n123,8,"good\n-zoë.py,9,', "quote"),
        ("overrides.csv", "123,85,good", "no row of column names"),
        ("overrides.xlsx", "PK", "Save it as overrides.csv"),
    ],
)
def test_a_bad_override_is_named(tmp_path, name, text, message):
    with pytest.raises(KataError, match=message):
        read_overrides(write(tmp_path, {name: text}), PEOPLE, 100)


def test_an_unclear_column_lists_the_options(tmp_path):
    with pytest.raises(KataError, match=r'--column "Quiz"\n  --column "Forest"$'):
        fill(tmp_path, as_csv(Canvas.sheet([ZOE])), [])


def test_a_sheet_without_a_maximum_needs_one(tmp_path):
    export = "Student,ID,Section,Forest (8)\nÖz,1000,A,"
    zoe = grade("öz", "1000", "Canvas", 100 / 3)
    with pytest.raises(KataError, match="--out-of"):
        fill(tmp_path, export, [zoe])
    assert rows_in(fill(tmp_path, export, [zoe], out_of=10))[1][3] == "3.33"


@pytest.mark.parametrize(("cell", "score"), [("EX", 50), ("7", None)])
def test_an_excused_or_unscored_student_keeps_their_cell(tmp_path, cell, score):
    rows = Canvas.sheet([ZOE])
    rows[-1][5] = cell
    assert (
        rows_in(fill(tmp_path, as_csv(rows), [grade("öz", "1000", "Canvas", score)], "Forest"))
        == rows
    )


@pytest.mark.parametrize(
    "runs",
    [
        [("7", "8", False), ("7", "9", False), ("9", "9", False), ("8", "9", True)],
        [
            ("", "8", False),
            ("8", "0", False),
            ("0", "0", False),
            ("8", "0", True),
            ("", "0", False),
        ],
        [("19", None, False), ("19", "3", True)],
    ],
)
def test_a_mark_set_on_the_platform_is_noticed(tmp_path, runs):
    """Each run is the sheet's cell, our mark, and whether the cell is a person's."""
    record, rows = SheetRecord(ResultsFolder(tmp_path)), Blackboard.sheet([ZOE])
    for rows[1][3], mark, is_by_hand in runs:
        sheet = Sheet("Blackboard", rows, 3, "20")
        assert record.changed_by_hand(sheet, {1: mark} if mark else {}) == [1] * is_by_hand


def test_dropped_zeros_return_to_a_username(tmp_path):
    rows = Blackboard.sheet([ZOE])
    rows[1][2] = "123"
    assert b'"00123"' in fill(tmp_path, as_csv(rows), [grade("00123", "00123", "Blackboard")])


def test_another_classs_sheet_is_refused(tmp_path):
    with pytest.raises(KataError, match="5 of the 5 students are not in this Moodle sheet"):
        fill(
            tmp_path, as_csv(Moodle.sheet([ZOE])), [grade("a", str(n), "Moodle") for n in range(5)]
        )


def test_a_file_alone_is_still_its_owners(tmp_path):
    file = write(tmp_path, {Moodle.file(ZOE): PREDICT_ONLY}) / Moodle.file(ZOE)
    assert read_class([file]).submissions[0].people == (("Zoë Öz", "1000"),)


def test_a_moodle_sheet_in_another_language(tmp_path):
    header = "ID,Name,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"
    export = f'{header}\nTeilnehmer/in7,Zoë Öz,,"5,00",-,-'
    zoe = grade("Zoë Öz", "7", "Moodle")
    with pytest.raises(KataError, match='--column "Bewertung"'):
        fill(tmp_path, export, [zoe])
    assert rows_in(fill(tmp_path, export, [zoe], "Bewertung"))[1][2] == "2,5"


def test_feedback_for_canvas_is_of_the_type_that_was_uploaded(tmp_path):
    uploads = {
        "3_1001_51001_linked.py": PREDICT_ONLY,
        "a_b_2_1002_51002_hw.ipynb": notebook(PREDICT_ONLY),
        "c_1003_51003_hw.zip": zipped({"hw.py": PREDICT_ONLY}),
        **{"d_1004_99999_a.pdf": "", "d_1004_51004_hw.py": PREDICT_ONLY},
        **{"e_1005_51005_hw.pdf": "", "f_1006_text.html": ""},
    }
    paths = [one.origin.feedback_path for one in read_class([write(tmp_path, uploads)]).submissions]
    text = "10 < 20\n\nimport os\n"
    found = Canvas.feedback(feedback_zip(dict.fromkeys(filter(None, paths), text)))
    assert list(found) == [1001, 1002, 1003, 1004]
    assert ast.parse(found[1001]).body == []
    assert json.loads(found[1002])["cells"][0]["source"][0] == "# 10 < 20\n"
    assert members(found[1003]) == {"feedback.txt": text.encode()}


def test_only_edited_tests_are_noticed(tmp_path):
    names = ["tests/conftest.py", "tests/stages/test_02_grow.py"]
    clone = {name: (KIT / name).read_bytes().replace(b"\n", b"\r\n") for name in names}
    clone |= {"kata/predict_tree.py": PREDICT_ONLY, "tests/test_mine.py": "", "tests/helper.py": ""}
    write(tmp_path / "ann", clone)
    write(tmp_path / "bo/hw", clone | dict.fromkeys(names, "pass"))
    ann, bo = read_class([tmp_path]).submissions
    assert (ann.edited_tests, bo.edited_tests) == ((), ("conftest.py", "test_02_grow.py"))
    assert [source.path for source in bo.sources] == ["kata/predict_tree.py"]
