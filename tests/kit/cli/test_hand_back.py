"""From a platform's download to the files that it imports again, with marks adjusted between."""

import json

import pytest

from forest_kata.cli import check_class
from forest_kata.grading.batch import examine_all
from handins import PREDICT_ONLY, RIGHT, gradebook, write, zipped
from platforms import Blackboard, Brightspace, Canvas, Moodle, Student, as_csv, rows_in

ANN, LATE, ABSENT = Student("Zoë", "O'Neil", 1000), Student("Bo", "Ek", 1001, late=True), 1006
TWINS = Student("Li", "Wei", 1002), Student("Li", "Wei", 1003)
TEAM = Student("Al", "Roy", 1004, "Team 3"), Student("Di", "Fox", 1005, "Team 3")
CLASS = [ANN, LATE, *TWINS, *TEAM, Student("=1+1", "@SUM(A1)", ABSENT)]
SETTINGS = "[tool.forest-kata]\nlate-penalty = 5\ndue = 2024-09-24 23:59:00"
# For each platform: the options that settle what is unclear, and Zoë's id in the gradebook.
SETTLED = {
    Canvas: (["1004=1004,u1005"], "1000"),
    Brightspace: (["8004=u1004,u1005", "8002=u1002", "8003=1003"], "8000"),
    Blackboard: (["u1004=u1004,u1005"], "u1000"),
}


@pytest.fixture(autouse=True)
def without_the_reference(monkeypatch):
    """Grading it first would take half of each run, and is tested with `check` on a class."""
    monkeypatch.setattr(check_class, "examine_all", lambda *a, is_proven: examine_all(*a, True))


@pytest.mark.parametrize("platform", [Canvas, Moodle, Brightspace, Blackboard])
def test_the_round_trip(kata, tmp_path, platform):
    files = {platform.file(s): PREDICT_ONLY for s in (ANN, LATE, TWINS[0], TEAM[0])}
    files[platform.file(TWINS[1])] = "def predict_tree(tree, x): return '<b>' < 1"
    sheet = platform.sheet(CLASS)
    write(
        tmp_path,
        {"all.zip": zipped(files), "export.csv": as_csv(sheet), "pyproject.toml": SETTINGS},
    )
    command = (
        "check",
        "all.zip",
        "--gradebook",
        "export.csv",
        "--column",
        "grade" if platform is Moodle else "forest",
    )
    upload = tmp_path / "grades/all/upload"

    first = kata(*command)
    assert first.returncode == 0, first.stderr
    marks = {1000: 3, 1001: 3 if platform is Moodle else 2, 1002: 3, 1003: 0, 1004: 3, 1005: 3}
    unsettled = {Moodle: (), Brightspace: (1002, 1003, 1004, 1005)}.get(platform, (1005,))
    found = platform.marks((upload / "grades.csv").read_bytes())
    assert found == {number: mark for number, mark in marks.items() if number not in unsettled}
    assert ("--match" in first.stdout) == (platform in (Canvas, Brightspace))
    assert "Left as they were" in first.stdout
    assert ("late-penalty cannot reach" in first.stdout) == (platform is Moodle)

    if platform in SETTLED:
        matches, id = SETTLED[platform]
        kata(*command, *(f"--match={match}" for match in matches))
        write(upload.parent, {"overrides.csv": f"id,score,note\n{id},50,See me."})
        assert kata(*command).returncode == 0
        marks[1000] = 10
    filled = (upload / "grades.csv").read_bytes()
    assert platform.marks(filled) == marks
    assert not any(cell.startswith(("=", "@")) for row in rows_in(filled) for cell in row)

    assert (upload / "feedback.zip").exists() == (platform is not Blackboard)
    feedback = platform.feedback(
        filled if platform is Blackboard else (upload / "feedback.zip").read_bytes()
    )
    assert (b"See me." in feedback[1000]) == (platform in SETTLED)
    assert [owner for owner, text in feedback.items() if b"TypeError" in text] == [1003]
    if platform is Blackboard:
        assert feedback[1003].startswith(b"Hi.<pre")
        assert b"<b>" not in feedback[1003]


def test_adjustments_last(kata, tmp_path):
    files = {Canvas.file(s): PREDICT_ONLY for s in (ANN, LATE, TWINS[0])}
    write(tmp_path, {"pyproject.toml": SETTINGS, "export.csv": as_csv(Canvas.sheet(CLASS))})
    write(tmp_path / "all", files)
    out = tmp_path / "out"

    def rerun(path="all", overrides=None):
        if overrides is not None:
            write(out, {"overrides.csv": f"id,score,note\n{overrides}"})
        assert kata("check", path, "--out", "out").returncode == 0
        rows = {row["id"]: row for row in gradebook(out)}
        return {
            id: (r["score"], r["computed_score"], "changed" in r["review"])
            for id, r in rows.items()
        }

    kata("check", "all", "--out", "out", "--gradebook", "export.csv", "--column", "Forest")
    write(tmp_path / "all", {Canvas.file(ANN): RIGHT})
    assert rerun(overrides="1000,40,Nearly.") == {
        "1000": ("40", "100", True),
        "1001": ("10", "15", False),
        "1002": ("15", "15", False),
    }
    assert not (out / "upload/grades.csv").exists()  # its marks would be out of date
    assert list(Canvas.feedback((out / "upload/feedback.changed-1.zip").read_bytes())) == [1000]
    alone = f"all/{Canvas.file(TWINS[0])}"
    assert rerun(alone)["1000"] == ("40", "100", True)
    assert rerun(alone, "1000,90,Seen again.")["1000"] == ("90", "100", False)
    text = (out / "feedback/oneilzoë_1000.txt").read_text("utf-8")
    assert ("90 / 100" in text, "Seen again." in text, "Nearly." in text) == (True, True, False)
    assert "predict_tree" in text
    assert rerun(alone, "")["1000"] == ("100", "100", False)

    before = (out / "grades.json").read_bytes()
    write(out, {"overrides.csv": "id,score,note\n9999,1,"})
    refused = kata("check", "all", "--out", "out")
    assert (refused.returncode, "'9999'" in refused.stderr) == (2, True)
    assert (out / "grades.json").read_bytes() == before


def test_a_regrade_keeps_what_was_changed_on_the_platform(kata, tmp_path):
    files = {Blackboard.file(s): PREDICT_ONLY for s in (ANN, LATE, TEAM[0])}
    write(tmp_path, {"all.zip": zipped(files), "export.csv": as_csv(Blackboard.sheet(CLASS))})
    kata("check", "all.zip", "--seed=7", "--gradebook=export.csv", "--match=u1004=u1004,u1005")
    out = tmp_path / "grades/all"
    fresh = rows_in((out / "upload/grades.csv").read_bytes(), "utf-8-sig")
    fresh[1][3], fresh[2][6] = "19.50", f"{fresh[2][6]}Appeal upheld."
    del fresh[6]  # a member of the group has left
    write(tmp_path, {"all (1).zip": zipped(files), "export.csv": as_csv(fresh)})
    write(out, {"overrides.csv": "id,score,notes\nu1001,50,Agreed."})

    again = kata("check", "all (1).zip", "--gradebook=export.csv")
    assert "with seed 7" in again.stdout
    assert "changed on the platform" in again.stdout
    filled = (out / "upload/grades.csv").read_bytes()
    assert Blackboard.marks(filled) == {1000: 19.5, 1001: 10, 1004: 3}
    assert Blackboard.feedback(filled)[1001].endswith(b"</pre>Appeal upheld.")
    assert b"Agreed." in Blackboard.feedback(filled)[1001]

    fresh[0][3] = "Midterm [Total Pts: 20 Score] |9"
    write(tmp_path, {"export.csv": as_csv(fresh)})
    assert '--column "Midterm"' in kata("check", "all.zip", "--gradebook=export.csv").stderr


def test_a_new_name_an_edited_feedback_and_work_by_email(kata, tmp_path):
    sheet = "--out=out", "--gradebook=export.csv", "--column=Forest"
    files = {Canvas.file(s): PREDICT_ONLY for s in (ANN, LATE, TWINS[0])}
    write(tmp_path, {"all.zip": zipped(files), "export.csv": as_csv(Canvas.sheet(CLASS))})
    kata("check", "all.zip", *sheet)
    files[Canvas.file(ANN._replace(last="Jones"))] = files.pop(Canvas.file(ANN))
    write(tmp_path, {"all.zip": zipped(files), "out/feedback/ekbo_1001.txt": "My words."})
    write(tmp_path, {"mailed.py": "def grow(): pass"})
    kata("check", "all.zip", *sheet)
    assert "by hand" in kata("check", "mailed.py", *sheet, "--match=mailed.py=1002").stdout
    upload = tmp_path / "out/upload"
    assert Canvas.marks((upload / "grades.csv").read_bytes()) == {1000: 3, 1001: 3, 1002: 0}
    feedback = Canvas.feedback((upload / "feedback.zip").read_bytes())
    assert (sorted(feedback), feedback[1001]) == ([1000, 1001], b"# My words.\n")


def test_a_folder_from_the_first_release_opens_whole(kata, tmp_path):
    row = {
        **{"student": "old", "id": "old.py", "score": 61, "max_score": 100, "status": "failed"},
        **{"note": "Wrong key", "flags": ["late"], "unread": [], "mistakes": ["Wrong key"]},
        **{"rules": [], "format": 1, "complete": False, "seed": 0, "stages": [], "problem": None},
        **{"statistics": None, "feedback": "feedback/old_py.txt"},
    }
    stored = {"grades.json": json.dumps({"format": 1, "submissions": [row]})}
    write(tmp_path / "out", stored | {row["feedback"]: "old (old.py): 61 / 100\n\nKept.\n"})
    write(tmp_path, {"new.py": PREDICT_ONLY})
    assert kata("check", "new.py", "--out", "out").returncode == 0
    _, kept = json.loads((tmp_path / "out/grades.json").read_bytes())["submissions"]
    assert kept.items() >= row.items()
    assert (tmp_path / "out" / row["feedback"]).read_text().endswith("Kept.\n")
