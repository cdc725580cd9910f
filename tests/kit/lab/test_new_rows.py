"""Reading the rows to predict, and writing them out."""

import csv

import numpy as np
import pytest

from forest_kata.errors import KataError
from forest_kata.lab.tables import read_table
from forest_kata.lab.tables.new_rows import read_new_rows, write_predictions

SOILS = ["clay", "Peat", "", "NA", "peat"]
ROWS = [
    (n, f"{n * 37 % 41 / 4:.2f}" if n % 7 else "", SOILS[n % 5], "yn"[n % 3 > 0], "ab"[n % 2])
    for n in range(40)
]
TRAINING = "id,height,soil,wet,kind\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)
NEW = "id,height,soil,wet\n50,1.5,clay,y\n51,,peat,n\n52,9.25,,y\n"


@pytest.fixture
def read(tmp_path):
    def read(new, training=TRAINING):
        (tmp_path / "train.csv").write_text(training, encoding="utf-8")
        (tmp_path / "new.csv").write_bytes(new if isinstance(new, bytes) else new.encode())
        table = read_table(tmp_path / "train.csv", "kind", seed=0)
        return table.data, read_new_rows(tmp_path / "new.csv", table)

    return read


@pytest.fixture
def written(read, tmp_path):
    def written(content, labels, separator=","):
        notes = write_predictions(tmp_path / "out.csv", read(content)[1], labels)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter=separator)), " ".join(notes)

    return written


def test_the_training_rows_read_as_new_rows_give_the_same_features(read):
    data, new = read(TRAINING)
    assert sorted(new.X.tolist()) == sorted(np.vstack([data.X, data.held_out_X]).tolist())


@pytest.mark.parametrize(
    "content",
    [
        NEW,
        "\ufeff" + NEW.replace("\n", "\r\n"),
        NEW.replace(",", ";").replace(".", ","),
        NEW.replace(",", "\t").encode("utf-16"),
        "Trees to label\n\n" + NEW.replace("y\n", "y\n,,,\n"),
        NEW.upper().replace(",", " , "),
        "wet,remark,soil,height\ny,tall,clay,1.5\nn,,peat,N/A\ny,,?,9.25\n",
    ],
    ids=["clean", "bom", "semicolons", "unicode text", "title", "capitals", "other order"],
)
def test_however_it_was_saved(read, content):
    data, new = read(content)
    assert data.features[1:5] == ("soil is (missing)", "soil is clay", "soil is NA", "soil is Peat")
    median = np.median(data.X[:, 0])
    assert new.X.tolist() == [[1.5, 0, 1, 0, 0, 1], [median, 0, 0, 0, 1, 0], [9.25, 1, 0, 0, 0, 1]]


def test_values_that_training_never_saw_are_named(read):
    _, new = read("height,soil,wet\n1,sand,damp\n")
    assert new.X.tolist() == [[1, 0, 0, 0, 0, 0]]
    assert new.notes == [
        "Cells in 'soil' that training never saw ('sand') count as none of its values: 1.",
        "Cells in 'wet' that training never saw ('damp') count as 'n': 1.",
    ]


def test_a_row_with_nothing_to_go_by_is_pointed_out(read):
    assert read(NEW + "Source: a survey\n")[1].notes[-1].endswith("is a guess: 5.")


def test_one_row_of_one_column_follows_the_decimal_mark_of_training(read):
    training = "mass,kind\n" + '"1,250.5",a\n980,b\n' * 20
    assert read('mass\n"1,250"\n', training)[1].X.tolist() == [[1250]]
    training = "mass;age;kind\n" + "1.250;0,5;a\n980;2;b\n" * 20
    assert read("mass;age\n1.250;\n", training)[1].X[0, 0] == 1250


def test_columns_that_differ_only_in_case_keep_their_places(read):
    assert read("X,x\n1,2\n", "x,X,kind\n" + "1,5,a\n2,6,b\n" * 20)[1].X.tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("height,id\n1,2\n", "new.csv lacks columns.*'soil', 'wet'"),
        ("soil,wet\nclay,y\n", "new.csv has no column named 'height'"),
        (NEW.replace("9.25", "tall"), "new.csv: Column 'height' has 'tall' in row 4"),
        (NEW.replace("id", "soil"), "Two columns are named 'soil'"),
        (NEW.partition("\n")[0], "no rows to predict"),
        ("", "new.csv has no table"),
    ],
)
def test_the_message_names_the_cause(read, content, message):
    with pytest.raises(KataError, match=message):
        read(content)


def test_rows_are_written_as_they_were(written, tmp_path):
    rows, _ = written('id;name;height;soil;wet\n007;"Zoë; ""Z"" ";-1,50;PEAT;\n', ["b"], ";")
    assert rows == [
        ["id", "name", "height", "soil", "wet", "kind"],
        ["007", 'Zoë; "Z" ', "-1,50", "PEAT", "", "b"],
    ]
    assert (tmp_path / "out.csv").read_text("utf-8").startswith("\ufeff")  # or Excel garbles Zoë


def test_text_is_never_a_formula(written):
    rows, notes = written("=A1,height,soil,wet\n@SUM(A1),-2,-,x;=1+1\n", ["+1+1"])
    assert rows[0][0] == "'=A1"
    assert rows[1] == ["'@SUM(A1)", "-2", "-", "x;'=1+1", "'+1+1"]
    assert "formulas: 4" in notes


def test_an_empty_target_column_is_filled_in(written):
    rows, _ = written("Kind,height,soil,wet\n?,1,clay,y\n", ["a"])
    assert rows == [["Kind", "height", "soil", "wet"], ["a", "1", "clay", "y"]]


def test_known_answers_are_kept_beside_the_predictions(written):
    rows, notes = written("kind,height,soil,wet\nb,1,clay,y\n", ["a"])
    assert rows == [["kind (given)", "height", "soil", "wet", "kind"], ["b", "1", "clay", "y", "a"]]
    assert "already has values" in notes
