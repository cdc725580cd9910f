"""`lab`, as it is typed."""

import csv
import json
import os
import sys

import pytest

from forest_kata.cli import main
from lab_support import solved_workspace

SUBSETS = "if max_features is not None:"
ROOT = "X, y = np.asarray(X), np.asarray(y)"


@pytest.fixture
def lab(capsys, tmp_path, monkeypatch):
    """Gives the exit status and all that was printed, without starting another Python."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["lab", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def measure(lab):
    return lambda *arguments: json.loads(lab("--solutions", "--json", *arguments)[1])


def test_the_screen_shows_the_figures_in_plain_ascii(kata, measure):
    got = measure("--features=1", "--trees=60")
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "COLUMNS": "80"}
    done = kata("lab", "--solutions", "--features=1", "--trees=60", env=environment)
    forest = got["forest"]
    assert (got["format"], done.returncode, done.stderr) == (1, 0, "")
    assert f"{forest['oob_error']:.1%} on 150 of 150 rows" in done.stdout
    assert f"{forest['correlation']:.3f}" in done.stdout
    assert "Error as trees are added" in done.stdout
    assert "One tree Bagging, 60 trees Forest, 60 trees" in " ".join(done.stdout.split())
    assert done.stdout.count("+ met") == sum(each["met"] for each in got["challenges"]) >= 2
    assert "\\u" not in done.stdout


def test_the_first_trees_are_the_same_in_every_forest_of_a_seed(measure):
    few, many = measure("--trees=7"), measure("--trees=40")
    assert few["oob_errors"] == many["oob_errors"][:7]
    assert few["held_out_errors"] == many["held_out_errors"][:7]
    assert few["oob_errors"] != measure("--trees=7", "--seed=1")["oob_errors"]


def test_one_tree_has_no_correlation(lab):
    assert "needs two trees" in lab("--solutions", "--trees=1")[1]


def test_the_sweep_marks_its_pick(lab, measure):
    got, (_, screen) = measure("--sweep", "--trees=20"), lab("--solutions", "--sweep", "--trees=20")
    assert [row["max_features"] for row in got["sweep"]] == [1, 2, 3, 4, 5, 6]
    [marked] = [line for line in screen.splitlines() if "OOB's pick" in line]
    best = min(got["sweep"], key=lambda row: row["oob_error"])
    assert int(marked.split()[0]) == got["pick"] == best["max_features"]
    assert "within noise" in " ".join(screen.split())


def test_other_draws_are_really_other(lab, measure):
    race = "--draws=3", "--features=1", "--trees=15"
    got = measure(*race)
    assert len({draw["bagging"]["tree_error"] for draw in got["draws"]}) == 3
    [line] = [line for line in lab("--solutions", *race)[1].splitlines() if "Beat bagging" in line]
    assert line.endswith(f"{got['wins']} of 3")


def test_a_table_is_shown_beside_scikit_learn_and_its_names_stay_text(lab, tmp_path):
    rows = "".join(f"{n % 2 * 5 + n % 3},{'ab'[n % 2]}\n" for n in range(40))
    (tmp_path / "t.csv").write_text(f"\x1b[2J[red]x,kind\n{rows}")
    status, screen = lab("--solutions", "--data=t.csv", "--target=kind", "--trees=5")
    assert status == 0
    assert "scikit-learn" in screen
    assert "Held-out error 0.0% 0.0%" in " ".join(screen.split())
    assert r"Roots on \x1b[2J[red]x" in screen


@pytest.fixture
def passengers(tmp_path):
    """The options for a pair of tables in which women and children survive."""

    def row(n):
        sex, age = "female" if n % 3 == 0 else "male", n * 7 % 60 if n % 8 else ""
        survived = int(sex == "female" or (age != "" and age < 15))
        return [n, survived, f'Doe{n}, "J"', sex, age, "SCQ"[n * n % 7 % 3] if n % 50 else ""]

    rows = [["PassengerId", "Survived", "Name", "Sex", "Age", "Port"], *map(row, range(1, 221))]
    unlabelled = [[first, *rest] for first, _, *rest in rows[:1] + rows[201:]]
    for name, content in (("train.csv", rows[:201]), ("new.csv", unlabelled)):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(content)
    options = "--data=train.csv", "--target=survived", "--predict=new.csv", "--trees=15"
    return options, [str(row[1]) for row in rows[201:]]


def table(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_new_rows_are_labelled(lab, measure, passengers, tmp_path):
    options, truth = passengers
    status, screen = lab("--solutions", *options, "--out=out.csv")
    out = table(tmp_path / "out.csv")
    assert [row[:-1] for row in out] == table(tmp_path / "new.csv")
    assert (status, [row[-1] for row in out]) == (0, ["Survived", *truth])
    assert "learned from all 200 rows" in " ".join(screen.split())
    assert "Which columns mattered\nAge " in screen
    got = measure(*options, "--out=again.csv")
    assert got["predictions"]["counts"] == {"0": truth.count("0"), "1": truth.count("1")}
    assert [each["column"] for each in got["importances"]] == ["Age", "Sex", "Port"]


def test_the_labels_come_from_the_learners_trees(lab, passengers, tmp_path):
    only_when_predicting = (
        'if X.shape == (200, 6) and max_depth == 12:\n        return {"value": 1}'
    )
    solved_workspace(tmp_path, ROOT, f"{ROOT}\n    {only_when_predicting}")
    assert lab(*passengers[0], "--out=out.csv")[0] == 0
    assert {row[-1] for row in table(tmp_path / "out.csv")[1:]} == {"1"}


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("train.csv", "replaces no file"),
        ("new.csv", "replaces no file"),
        ("nowhere/out.csv", "no folder"),
        ("out.xlsx", "--out out.csv"),
    ],
)
def test_predicting_loses_no_file(lab, passengers, tmp_path, out, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, screen = lab("--solutions", *passengers[0], f"--out={out}")
    assert (status, message in screen) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_it_runs_the_learners_own_code(lab, measure, tmp_path):
    solved_workspace(tmp_path, SUBSETS, f"{SUBSETS}\n        rng.random()")
    own = json.loads(lab("--json", "--trees=10")[1])
    assert own["forest"]["trees"] == 10
    assert own["forest"] != measure("--trees=10")["forest"]


def test_the_stages_are_run_again_only_for_other_code(lab, tmp_path, monkeypatch):
    grow = solved_workspace(tmp_path) / "kata" / "grow.py"
    assert lab("--trees=1")[0] == 0
    with monkeypatch.context() as patch:
        patch.delattr("forest_kata.checking.stage.run_stages")
        assert lab("--trees=1")[0] == 0
    grow.write_text(grow.read_text().replace(SUBSETS, "if False:"))
    assert "Pass stage 6" in lab("--trees=1")[1]


def test_a_grow_that_ignores_max_features_gets_no_statistics(lab, tmp_path):
    solved_workspace(tmp_path, SUBSETS, "if False:")
    status, screen = lab()
    assert status == 2
    assert "Pass stage 6 (subsets) first" in screen
    assert "--solutions" in screen
    assert "OOB" not in screen


def test_a_failure_that_no_stage_meets_is_reported(lab, tmp_path):
    solved_workspace(tmp_path, ROOT, f"{ROOT}\n    assert X.shape != (150, 30), 'too wide'")
    status, screen = lab("--data=sparse")
    assert status == 2
    assert "grow failed on this data" in screen
    assert "too wide" in screen


@pytest.mark.parametrize("label", [7, -1, 0.5])
def test_a_label_that_the_table_lacks_is_reported(lab, tmp_path, label):
    stray = f"{ROOT}\n    if X.shape == (150, 30): return {{'value': {label}}}"
    solved_workspace(tmp_path, ROOT, stray)
    status, screen = lab("--data=sparse")
    assert (status, "none of the labels" in screen) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--features=7"], "1 to 6"),
        (["--data=iris"], "breast-cancer"),
        (["--target=kind"], "--data FILE.csv"),
        (["--data=wine", "--draws=2"], "twins or sparse"),
        (["--draws=2", "--features=6"], "bagging itself"),
        (["--predict=new.csv", "--out=out.csv"], "--data TRAIN.csv"),
        (["--data=t.csv", "--target=kind", "--predict=new.csv"], "--out FILE.csv"),
        (["--html=nowhere/lab.html"], "no folder"),
        (["--html=mine.html"], "not a page from the lab"),
    ],
)
def test_bad_requests(lab, tmp_path, arguments, message):
    (tmp_path / "mine.html").write_text("my work")
    status, screen = lab("--solutions", *arguments)
    assert status == 2
    assert message in screen
    assert (tmp_path / "mine.html").read_text() == "my work"


def test_a_table_in_place_of_the_code_points_to_data(lab):
    assert "--data titanic.csv --target COLUMN" in lab("titanic.csv")[1]


def test_a_missing_extra_comes_with_the_command_to_install_it(lab, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    status, screen = lab("--solutions", "--html=lab.html")
    assert status == 2
    assert "pip install pandas plotly scikit-learn" in screen


def test_the_recipes_need_no_extra(kata):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = kata("lab", "--solutions", "--sweep", "--trees=2", env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert imported & {"numpy", "pandas", "plotly", "sklearn"} == {"numpy"}
