"""Whose files are whose, in every kind of download."""

import struct
import zipfile
import zlib
from contextlib import suppress

import pytest

from forest_kata.errors import KataError
from forest_kata.grading.intake.files import read_item
from forest_kata.grading.intake.layouts import read_class
from forest_kata.grading.intake.submissions import submission_of
from forest_kata.runner.finding import assemble
from handins import (
    PREDICT_ONLY,
    RIGHT,
    STUBS,
    THREE_FILES,
    TIE_BUG,
    changed,
    notebook,
    under,
    write,
    zipped,
)

ALL = ["forest_predict", "grow", "predict_tree"]
OTHER = changed(TIE_BUG)
CLONE = {
    **under("kata/", STUBS | {"predict_tree.py": PREDICT_ONLY, "given.py": "def grow(): 1"}),
    **under("kata/solutions/", THREE_FILES),
    **dict.fromkeys(("tests/a.py", "tools/a.py", ".venv/a.py", "env/lib/a.py"), RIGHT),
    "env/pyvenv.cfg": "",
    "__MACOSX/kata/._grow.py": b"\0\5",
}
ROSTER = """---
submission_7:
  :submitters:
  - {":name": One, ":sid": '007', ":email": one@example.edu}
  - :name: Two
    :sid:
    :email: two@example.edu
  :created_at: 2024-09-24 21:26:00.000000000 Z
"""
DOWNLOADS = {
    "plain": (
        {
            **{"class/a.py": RIGHT, "class/a.ZIP": zipped(under("hw/hw/", THREE_FILES))},
            **under("class/b [2]/", CLONE),
            **{"class/c.ipynb": notebook("!ls", RIGHT), "class/d.pdf": "", "class/.DS_Store": ""},
            **{"class/e/one.py": RIGHT, "class/e/two.py": OTHER, "class/f.zip": "not a zip"},
        },
        {
            **{("a", "a.py"): ALL, ("a", "a.ZIP"): ALL, ("b [2]", "b [2]"): ["predict_tree"]},
            **{("c", "c.ipynb"): ALL, ("d", "d.pdf"): "no_code", ("e", "e"): "ambiguous"},
            ("f", "f.zip"): "unreadable",
        },
    ),
    "canvas": (
        {
            "zoe\u0308_2_LATE_1001_5001_grow-1.py": THREE_FILES["grow.py"],
            "zoe\u0308_2_LATE_1001_5002_1_2_a.py": PREDICT_ONLY,
            "test_user_1002_5003_kata.py": RIGHT,
            "LATE_anon_x7Kq2_5004_work.zip": zipped(CLONE),
        },
        {
            ("zoë_2", "1001"): ["grow", "predict_tree"],
            ("test_user", "1002"): ALL,
            ("anon", "x7Kq2"): ["predict_tree"],
        },
    ),
    "moodle": (
        {
            **under("A B_1_assignsubmission_file/", THREE_FILES),
            "A B_2_assignsubmission_file_/Grow.PY": THREE_FILES["grow.py"],
            **under("C_3_assignsubmission_file_", THREE_FILES),
        },
        {("A B", "1"): ALL, ("A B", "2"): ["grow"], ("C", "3"): ALL},
    ),
    "blackboard": (
        {
            "HW_1_a_b_attempt_2024-09-24-21-26-00_old.py": RIGHT,
            "HW_1_a_b_attempt_2024-09-25-08-00-00_new.py": PREDICT_ONLY,
            "HW_1_a_b_attempt_2024-09-26-08-00-00.txt": "",
            "HW_1_c_attempt_2024-09-24-21-26-00.txt": "",
        },
        {("a_b", "a_b"): ["predict_tree"], ("c", "c"): "no_code"},
    ),
    "brightspace": (
        {
            "11-90 - A - B - Sep 24, 2024 1105 PM/a.py": RIGHT,
            "11-90 - A - B - Sep 24, 2024 126 PM/a.py": PREDICT_ONLY,
            "index.html": "",
        },
        {("A", "11"): ALL},
    ),
    "gradescope": (
        under(
            "assignment_1_export/", {"submission_7/a.py": RIGHT, "submission_metadata.yml": ROSTER}
        ),
        {("One", "007"): ALL, ("Two", "two@example.edu"): ALL},
    ),
}


def found_in(submission):
    solution = assemble(submission.sources)
    if submission.unread and sorted(solution.written) != ALL:
        return "unreadable"
    if not submission.sources:
        return "no_code"
    return "ambiguous" if solution.ambiguous else sorted(solution.written)


def roll(*paths, layout="auto"):
    submissions = read_class(paths, layout).submissions
    return {(p.name, p.id): found_in(one) for one in submissions for p in one.people}


def names(folder, layout="auto"):
    return [one.people[0].name for one in read_class([folder], layout).submissions]


def only(folder, files):
    [submission] = read_class([write(folder, files)]).submissions
    return submission


def paths_in(submission):
    return [source.path for source in submission.sources]


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_a_layout_reads_the_same_zipped_or_not(tmp_path, layout):
    files, expected = DOWNLOADS[layout]
    write(tmp_path, {"download.zip": zipped(files), **under("download/", files)})
    assert roll(tmp_path / "download") == roll(tmp_path / "download.zip") == expected


def test_several_paths_are_one_class(tmp_path):
    files, expected = DOWNLOADS["canvas"]
    assert roll(*write(tmp_path, files).iterdir()) == expected


@pytest.mark.parametrize(
    "files",
    [
        THREE_FILES,
        {"My Work.ipynb": notebook(RIGHT), "my_work.py": RIGHT},
        {"analysis.ipynb": notebook(RIGHT), "exported.py": RIGHT},
        {"analysis.ipynb": notebook(RIGHT), **STUBS},
        {"analysis.ipynb": notebook(RIGHT), **under("kata/", STUBS)},
        {"analysis.ipynb": notebook(RIGHT), "todo.py": "\n".join(STUBS.values())},
        {"mine/a.py": RIGHT, "report.pdf": "", "charts.pdf": ""},
        {"hw.py": RIGHT, "charts/a_1_2_x.png": "", "charts/b_3_4_x.png": ""},
        under("kata/", THREE_FILES) | {"grow_old.py": OTHER, "old/a.py": OTHER, "old/b.py": RIGHT},
        under("hw/src/", THREE_FILES) | {"hw/data/a.txt": ""},
        {"a.ipynb": notebook(RIGHT)},
        THREE_FILES | {"Screenshot_2024_01_15.png": "", "plot_1_2_3.png": ""},
    ],
)
def test_one_solution_is_not_a_class(tmp_path, files):
    found = read_class([write(tmp_path, files)])
    assert not found.is_class
    assert [found_in(one) for one in found.submissions] == [ALL]


def test_links_and_parent_folders_are_not_followed(tmp_path):
    write(tmp_path, {"class/a.py": RIGHT, "class/b/notes.txt": "", "secret.py": RIGHT})
    with suppress(OSError):
        (tmp_path / "class/b/grow.py").symlink_to(tmp_path / "secret.py")
    if not (tmp_path / "class/b/grow.py").is_symlink():
        pytest.skip("this account cannot make symbolic links")
    link = zipfile.ZipInfo("grow.py")
    link.external_attr = 0o120777 << 16
    write(tmp_path / "class", {"c.zip": zipped({link: RIGHT}), "d.zip": zipped({"../a.py": RIGHT})})
    assert list(roll(tmp_path / "class").values()) == [ALL, "unreadable", "unreadable", "no_code"]


def test_one_students_excess_costs_only_their_row(tmp_path):
    nested = zipped({"a.py": RIGHT})
    for _ in range(4):
        nested = zipped({"inner.zip": nested})
    files = {
        "a.py": RIGHT,
        "bomb.zip": zipped({f"{n}.py": "#" * 1_000_000 for n in range(80)}),
        "deep/" + "a/" * 40 + "a.py": RIGHT,
        "large.py": RIGHT + "#" * 1_000_000,
        "nested.zip": nested,
    }
    write(tmp_path, {"class.zip": zipped(files)})
    assert list(roll(tmp_path / "class.zip").values()) == [ALL, *["unreadable"] * 4]


def test_a_damaged_download_is_named(tmp_path):
    write(tmp_path, {"class.zip": zipped(THREE_FILES)[:-30]})
    with pytest.raises(KataError, match=r"class\.zip cannot be read: it is damaged"):
        read_class([tmp_path / "class.zip"])


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_a_student_alone_is_the_same_person(tmp_path, layout):
    files, expected = DOWNLOADS[layout]
    [*folder] = write(tmp_path, files).iterdir()
    handins = folder[0].iterdir() if len(folder) == 1 else folder
    skipped = (".DS_Store", "e", "f.zip", "index.html", "submission_metadata.yml")
    alone = [read_class([path]) for path in handins if path.name not in skipped]
    assert not any(found.is_class for found in alone)
    people = {person for found in alone for person in found.submissions[0].people}
    assert people == {person for person in expected if person[1] not in skipped}


@pytest.mark.parametrize(
    ("upload", "path"),
    [
        ("grow-3.py", "grow.py"),
        ("grow-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed.py", "grow.py"),
        ("my-1.work.py", "my.work.py"),
        ("hw1.2-1.py", "hw1.2.py"),
    ],
)
def test_canvas_files_get_their_names_back(tmp_path, upload, path):
    assert paths_in(only(tmp_path, {f"kimjo_7_42_{upload}": RIGHT})) == [path]


def test_canvas_keeps_namesakes_groups_and_entries_without_files(tmp_path):
    files = {
        **dict.fromkeys(("kim_2001_81_a.py", "kim_2002_82_a.py", "3_2003_83_a.py"), RIGHT),
        **dict.fromkeys(("lee_LATE_9_text.html", "team_3_2004_link.html", "Brief.pdf"), ""),
    }
    found = read_class([write(tmp_path, files)])
    assert [(*one.people[0], *one.flags) for one in found.submissions] == [
        ("3", "2003"),
        ("kim", "2001"),
        ("kim", "2002"),
        ("lee", "9", "late", "text entry"),
        ("team_3", "2004", "URL entry"),
    ]
    assert not found.note


@pytest.mark.parametrize(
    "stems",
    [
        ("ML4_2026_700001_a", "ML4_2026_700002_b", "ML4_2026_700003_c"),
        ("hw3_2024_10_a", "hw3_2024_10_b"),
        ("ann_2024_10_hw", "bo_2024_10_hw", "cy_2024_11_hw"),
        ("ml_1_7001_hw", "ml_1_7002_hw", "ml_2_7003_hw", "ml_2_7004_hw"),
        ("ml_hw_ann_2024-09-24-21-26-00_a", "ml_hw_bo_2024-09-24-21-27-00_a"),
    ],
)
def test_names_that_fit_a_platform_by_chance_join_nobody(tmp_path, stems):
    assert names(write(tmp_path, {f"{stem}.py": RIGHT for stem in stems})) == list(stems)


def test_a_chance_fit_has_a_note_and_can_be_overruled(tmp_path):
    write(tmp_path, {f"ML4_2026_70000{n}_a.py": RIGHT for n in range(3)})
    assert "--layout canvas" in read_class([tmp_path]).note
    assert names(tmp_path, "canvas") == ["ML4"]
    assert names(tmp_path / "ML4_2026_700001_a.py") == ["ML4_2026_700001_a"]


def test_moodle_groups_and_online_text(tmp_path):
    files = {
        "Team A_56_assignsubmission_file/a.py": RIGHT,
        "Team A_56_assignsubmission_onlinetext/onlinetext.html": "",
        "Standardgruppe_assignsubmission_file/a.py": RIGHT,
        "Una_57_assignsubmission_onlinetext_onlinetext.html": "",
    }
    found = read_class([write(tmp_path, files)]).submissions
    assert [(*one.people[0], *paths_in(one), *one.flags) for one in found] == [
        ("Standardgruppe", "Standardgruppe", "a.py"),
        ("Team A", "56", "a.py", "text entry"),
        ("Una", "57", "text entry"),
    ]


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("Sep 30, 2025 1105 PM", "Oct 1, 2025 1201 AM"),
        ("Oct 1, 2025 1259 AM", "Oct 1, 2025 1201 PM"),
        ("30 September, 2025 926 PM", "1 October, 2025 926 AM"),
        ("28. Februar 2025 2126", "2. März 2025 0905"),
        ("31 de diciembre de 2025 2126", "2 de enero de 2026 905"),
        ("30 juin 2025 21 h 26", "1 juil. 2025 9 h 05"),
        ("sept. 24 2025 9 h 26", "sept. 24 2025 21 h 05"),
        ("2025年9月30日 2126", "2025年10月1日 905"),
        ("30-09-2025 2126", "13-10-2025 905"),
    ],
)
@pytest.mark.parametrize("separator", ["/", " - "])
def test_brightspace_finds_the_last_attempt(tmp_path, first, last, separator):
    files = {
        f"4-90 - Jo - {first}{separator}a.py": RIGHT,
        f"4-90 - Jo - {last}{separator}b.py": RIGHT,
    }
    found = only(tmp_path, files)
    assert (paths_in(found), found.flags) == (["b.py"], ("attempt 2 of 2",))


@pytest.mark.parametrize("days", [("03-04-2025", "04-03-2025"), ("30 Eylül 2025", "1 Ekim 2025")])
def test_an_unclear_order_is_flagged(tmp_path, days):
    found = only(tmp_path, {f"4-90 - Jo - {day} 2126/a.py": RIGHT for day in days})
    assert "the order of the attempts is unclear" in found.flags


def test_a_groups_last_attempt_may_be_any_members_and_lack_functions(tmp_path):
    files = {
        "4-90 - Team A - Zed - Sep 24, 2025 926 PM/a.py": RIGHT,
        "4-90 - Team A - Ann - Sep 25, 2025 926 PM/a.py": PREDICT_ONLY,
    }
    found = only(tmp_path, files)
    assert found.people == (("Team A", "4"),)
    assert found.flags == (
        "handed in by Ann",
        "attempt 2 of 2",
        "only an earlier attempt has forest_predict, grow",
    )


def test_blackboard_in_another_language(tmp_path):
    write(
        tmp_path, {f"HW 1_{who}_poging_2025-09-24-21-26-05_a.py": RIGHT for who in ("a@x.nl", "b")}
    )
    assert names(tmp_path) == ["a@x.nl", "b"]


def test_each_name_in_a_zip_has_its_own_encoding(tmp_path):
    spellings = {
        b"AAAA": "Zoë".encode(),
        b"BBBB": "José".encode("cp437"),
        b"CCCC": b"\x88\xa2\xa0\xad",
    }
    ivan = zipfile.ZipInfo("CCCC.py")
    field = struct.pack("<BL", 1, zlib.crc32(spellings[b"CCCC"] + b".py")) + "Иван.py".encode()
    ivan.extra = struct.pack("<HH", 0x7075, len(field)) + field
    data = zipped({"AAAA.py": RIGHT, "BBBB.py": RIGHT, ivan: RIGHT})
    for placeholder, spelling in spellings.items():
        data = data.replace(placeholder, spelling)
    assert names(write(tmp_path, {"c.zip": data}) / "c.zip") == ["José", "Zoë", "Иван"]


@pytest.mark.parametrize("handin", ["{}.py", "{}/f.py", "class/{}.py", "x/y/{}/kata/f.py"])
@pytest.mark.parametrize(
    "extra",
    [
        {},
        STUBS,
        under("kata/", STUBS),
        under("kata/", THREE_FILES),
        under("starter code/", STUBS),
        {"hw3.ipynb": notebook(*STUBS.values()), "given.py": "", "kata.py": "__path__ = []"},
        {"Assignment 3.pdf": "", "README.md": "", "test_it.py": "", "data/a.csv": ""},
    ],
)
def test_what_lies_beside_the_students_is_nobodys(tmp_path, handin, extra):
    write(tmp_path, {handin.format(name): RIGHT for name in ("ann", "bo", "cy")} | extra)
    assert names(tmp_path) == ["ann", "bo", "cy"]


def test_students_without_work_keep_their_rows(tmp_path):
    files = {"hw_1.py": RIGHT, "hw_2.py": RIGHT, "hw_3.pdf": "", "dana.pdf": "", "eli/given.py": ""}
    write(tmp_path, files | {"fay.py": STUBS["grow.py"], "test_student.py": RIGHT})
    assert list(roll(tmp_path).values()) == ["no_code", "no_code", [], ALL, ALL, "no_code", ALL]


def test_a_notebook_and_its_export_are_one_student(tmp_path):
    write(tmp_path, {"ann.ipynb": notebook(RIGHT), "ann.py": RIGHT, "bo.py": RIGHT, "cy.py": RIGHT})
    assert names(tmp_path) == ["ann", "bo", "cy"]
    assert roll(tmp_path / "ann.py") == {("ann", "ann.ipynb"): ALL}


def test_sections_are_one_class_and_shared_ids_are_told_apart(tmp_path):
    files = ("am/ann.py", "am/bo.py", "am/cy.py", "pm/ann.py", "pm/di.py", "pm/ed.py")
    write(tmp_path, dict.fromkeys(files, RIGHT))
    expected = ["am/ann.py", "pm/ann.py", "bo.py", "cy.py", "di.py", "ed.py"]
    assert [id for _, id in roll(tmp_path)] == expected
    assert [id for _, id in roll(tmp_path / "am", tmp_path / "pm")] == expected
    assert [id for _, id in roll(tmp_path / "am/ann.py", tmp_path / "pm/ann.py")] == expected[:2]


def test_a_students_drafts_are_not_a_section(tmp_path):
    drafts = {f"ann/try{n}.py": RIGHT for n in range(3)}
    assert names(write(tmp_path, drafts | {"bo/a.py": RIGHT})) == ["ann", "bo"]


def test_a_class_that_has_not_started_is_still_a_class(tmp_path):
    write(tmp_path, under("class/ann/", STUBS) | under("class/bo/", STUBS) | {"brief.pdf": ""})
    assert names(tmp_path) == ["ann", "bo"]


def test_an_unclear_layout_has_a_note_and_can_be_overruled(tmp_path):
    two = write(tmp_path / "two", {"ann.py": RIGHT, "bo.py": OTHER})
    assert "--layout one" in read_class([two]).note
    assert roll(two, layout="one") == {("two", "two"): "ambiguous"}
    one = write(tmp_path / "one", {"w/ann.py": RIGHT, "w/bo.pdf": ""})
    assert "--layout plain" in read_class([one / "w"]).note
    assert names(one, "plain") == ["ann", "bo"]


def read_submission(path):
    return submission_of((), read_item(path))


def test_work_beside_a_virtual_environment_counts(tmp_path):
    theirs = {"hw.py": RIGHT, "src/helpers.py": ""}
    write(tmp_path, theirs | dict.fromkeys(("pyvenv.cfg", "bin/a.py", "Scripts/a.py"), ""))
    assert paths_in(read_submission(tmp_path)) == sorted(theirs)


def test_a_submission_keeps_its_helper_files_but_not_its_tests(tmp_path):
    files = {"kata/grow.py": RIGHT, "kata/given.py": "", "kata/kata.py": "__path__ = []"}
    write(tmp_path, under("wrapper/", files | {"test_a.py": RIGHT, "solutions/a.py": RIGHT}))
    assert paths_in(read_submission(tmp_path)) == sorted(files)
    assert paths_in(read_submission(tmp_path / "wrapper/kata")) == sorted(files)
    (tmp_path / "wrapper/kata/grow.py").unlink()
    assert read_submission(tmp_path).other_files == ("given.py", "kata.py")


def test_too_many_files_or_lines_are_not_read(tmp_path):
    write(tmp_path, {f"many/{n}.py": "" for n in range(101)})
    assert read_submission(tmp_path / "many").unread == ("It has over 100 Python files.",)
    write(tmp_path, {"long/a.zip": zipped({"a.ipynb": notebook("\n" * 900_000)})})
    assert "far more than its own size" in read_submission(tmp_path / "long").unread[0]


def test_bad_input_gets_a_message(tmp_path):
    with pytest.raises(KataError, match="no file or folder named"):
        read_class([tmp_path / "missing"])
    with pytest.raises(KataError, match="like Canvas's"):
        read_class([write(tmp_path, {"a.py": RIGHT})], "canvas")
    with pytest.raises(KataError, match="does not list each submission"):
        read_class([write(tmp_path, {"submission_metadata.yml": "[", "submission_1/a.py": ""})])
