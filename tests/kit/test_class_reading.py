"""Whose files are whose, in every kind of download."""

import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from forest_kata.classroom.folder import choose_folder
from forest_kata.classroom.layouts import read_class
from forest_kata.classroom.notebooks import notebook_code
from forest_kata.classroom.submissions import Obstacle, Submission, ambiguity, written
from forest_kata.course.paths import enclosing_workspace
from forest_kata.errors import KataError
from forest_kata.learner.calls import Call
from forest_kata.learner.executor import Executor
from forest_kata.learner.learner import Learner
from forest_kata.learner.solution import assemble
from forest_kata.learner.source import Source
from handins import PREDICT_ONLY, RIGHT, STUBS, THREE_FILES, notebook, under, write, zipped

ALL = ["forest_predict", "grow", "predict_tree"]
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
LAYOUTS = {
    "plain": (
        {
            **{"class/a.py": RIGHT, "class/a.ZIP": zipped(under("hw/hw/", THREE_FILES))},
            **under("class/b [2]/", CLONE),
            **{"class/c.ipynb": notebook("!ls", RIGHT), "class/d.pdf": "", "class/.DS_Store": ""},
            **{"class/e/one.py": RIGHT, "class/e/two.py": f"{RIGHT}#", "class/f.zip": "not a zip"},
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
        {("A - B", "11"): ALL},
    ),
    "gradescope": (
        under(
            "assignment_1_export/", {"submission_7/a.py": RIGHT, "submission_metadata.yml": ROSTER}
        ),
        {("One", "007"): ALL, ("Two", "two@example.edu"): ALL},
    ),
}


def found_in(submission):
    solution = submission.work.solution()
    obstacle = solution if isinstance(solution, Obstacle) else ambiguity(solution)
    return obstacle.status if obstacle else sorted(written(solution))


def roll(*paths):
    return {(p.name, p.id): found_in(one) for one in read_class(paths) for p in one.people}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_reads_the_same_zipped_or_not(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    write(tmp_path, {"download.zip": zipped(files), **under("download/", files)})
    assert roll(tmp_path / "download") == roll(tmp_path / "download.zip") == expected


def test_several_paths_are_one_class(tmp_path):
    files, expected = LAYOUTS["canvas"]
    assert roll(*write(tmp_path, files).iterdir()) == expected


@pytest.mark.parametrize(
    "files",
    [
        THREE_FILES,
        under("hw/src/", THREE_FILES) | {"hw/data/a.txt": ""},
        {"a.ipynb": notebook(RIGHT)},
        THREE_FILES | {"Screenshot_2024_01_15.png": "", "plot_1_2_3.png": ""},
    ],
)
def test_a_folder_that_defines_each_function_once_is_one_solution(tmp_path, files):
    found = read_class([write(tmp_path, files)])
    assert isinstance(found, Submission)
    assert found_in(found) == ALL


def test_links_and_parent_folders_are_not_followed(tmp_path):
    write(tmp_path, {"class/a.py": RIGHT, "class/b/notes.txt": "", "secret.py": RIGHT})
    (tmp_path / "class/b/grow.py").symlink_to(tmp_path / "secret.py")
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


def test_a_notebook_loses_its_magics_and_nothing_else():
    cells = notebook(
        "%matplotlib inline\nfiles = !ls\nmath.pi?",
        "%%bash\necho hello",
        "import no_such_plotting_library\nimport math",
        "half a thought (",
        "%%time\ndef odd(n):\n    return (n\n        % 2\n        != 0)",
        "from __future__ import annotations\ndisplay(1)",
        "def grow(): return odd(3), math.floor(2.5)",
    )
    source = Source("work.ipynb", notebook_code(b"\xef\xbb\xbf" + cells.encode()))
    with closing(Executor()) as executor:
        assert Learner(assemble([source]), [executor]).call(Call("grow", {})).value == [True, 2]


@pytest.mark.parametrize(
    ("body", "outcome"), [("1", "1"), ("plot.line()", "No module named 'no_such_library'")]
)
def test_a_students_demo_may_miss_its_packages_and_data(body, outcome):
    code = (
        "import no_such_library as plot\nrows = open('no such data.csv')\nplot.show(rows)\n"
        f"def grow(): return {body}\n"
    )
    solution = replace(assemble([Source("work.py", code.encode())]), away_from_home=True)
    with closing(Executor()) as executor:
        reply = Learner(solution, [executor]).call(Call("grow", {}))
    assert outcome in (reply.accident.detail if reply.accident else str(reply.value))


def test_dates_in_names_are_not_canvas_ids(tmp_path):
    write(tmp_path / "class", {"hw3_2024_10_a.py": RIGHT, "hw3_2024_10_b.py": RIGHT})
    assert [name for name, _ in roll(tmp_path / "class")] == ["hw3_2024_10_a", "hw3_2024_10_b"]


def test_starter_files_beside_the_students_do_not_hide_them(tmp_path):
    write(tmp_path, {"a/x.py": RIGHT, "b/x.py": RIGHT, **STUBS})
    assert {("a", "a"): ALL, ("b", "b"): ALL}.items() <= roll(tmp_path).items()


def test_two_downloads_of_one_name_get_two_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = ([tmp_path / section / "work.zip"] for section in "AB")
    chosen = [choose_folder(paths, None).name for paths in (first, second, first)]
    assert chosen == ["work", "work-2", "work"]


def test_a_clone_among_the_submissions_is_not_the_workspace(tmp_path):
    write(tmp_path, {"kata/given.py": "", "submissions/a/kata/given.py": ""})
    assert enclosing_workspace(tmp_path / "submissions" / "a") == tmp_path
