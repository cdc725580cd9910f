"""Reading people's own tables."""

import numpy as np
import pytest

from forest_kata.errors import KataError
from forest_kata.lab import spreadsheet
from forest_kata.lab.table import read_table

ROWS = [(f"{n * 37 % 41 / 4:.2f}", f"{900 + n * 13 % 40 * 9}", "ab"[n % 2]) for n in range(40)]
CLEAN = "height,mass,kind\n" + "".join(",".join(row) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, seed=0)

    return read


def with_column(name, cells):
    lines = zip(CLEAN.splitlines(), [name, *cells], strict=True)
    return "".join(f"{line},{cell}\n" for line, cell in lines)


def all_rows(data):
    X, y = np.vstack([data.X, data.held_out_X]), [*data.y, *data.held_out_y]
    return sorted((*x, data.classes[n].lower()) for x, n in zip(X.tolist(), y, strict=True))


SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "title and empty rows": "Trees, by kind\n\n,,\n" + CLEAN.replace("b\n", "b\n,,\n\n"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "case and spaces": CLEAN.replace(",", " , ").replace("kind", "Kind").replace("a\n", "A\n", 3),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN + "height,mass,kind\n",
    "thousands": "height,mass,kind\n" + "".join(f'{a},"${int(b):,}",{c}\n' for a, b, c in ROWS),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(read, form):
    data = read(SAVED[form])
    assert all_rows(data) == sorted((float(a), float(b), c) for a, b, c in ROWS)
    assert (data.features, data.notes) == (("height", "mass"), ())
    assert np.bincount(data.held_out_y).tolist() == [5, 5]


def test_text_becomes_a_feature_for_each_value(read):
    data = read(with_column("soil", ["clay", "Peat", "peat", ""] * 10))
    assert data.features[2:] == ("soil is (missing)", "soil is clay", "soil is Peat")
    assert np.vstack([data.X, data.held_out_X])[:, 2:].sum(axis=0).tolist() == [10, 10, 20]


def test_gaps_get_the_median_of_the_training_rows_alone(read):
    data = read(with_column("age", [n * n if n % 5 else "N/A" for n in range(40)]))
    known = {float(row[0]): n * n for n, row in enumerate(ROWS) if n % 5}
    median = np.median([known[height] for height in data.X[:, 0] if height in known])
    assert median != np.median(list(known.values()))
    assert {age for height, _, age, _ in all_rows(data) if height not in known} == {median}
    assert "'age'" in data.notes[0]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (range(40), "numbers the rows"),
        ([f"tree {n}" for n in range(40)], "40 different values"),
        ([""] * 40, "empty"),
        (["same"] * 40, "same in every row"),
    ],
)
def test_useless_columns_are_left_out_with_a_note(read, cells, reason):
    data = read(with_column("extra", cells))
    [note] = data.notes
    assert data.features == ("height", "mass")
    assert "'extra'" in note
    assert reason in note


def test_rows_without_a_label_are_counted_and_left_out(read):
    data = read(CLEAN + "1,2,\n3,4,?\n")
    assert len(all_rows(data)) == 40
    assert data.notes == ("Rows left out because 'kind' is missing: 2.",)


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (CLEAN, "height", "'height' has 40 different values.*continuous"),
        (CLEAN, "colour", "no column named 'colour'.*height, mass, kind"),
        (CLEAN, None, "needs --target.*height, mass, kind"),
        (CLEAN.replace("mass", "KIND"), "kind", "2 columns named"),
        (CLEAN.replace("b\n", "a\n"), "kind", "'kind' is the same in every row"),
        ("Title\n" + CLEAN.replace("9.25", "9.2S"), "kind", "'height' has '9.2S' in row 4"),
        (CLEAN.replace("9.25", "1e300"), "kind", "'height' has '1e300'.*too large"),
        (CLEAN.replace("9.25", "9,25"), "kind", "Expected 3 fields in line 3"),
        (CLEAN.replace("9.25", '"9.25'), "kind", "stray quote"),
        ("mass;kind\n" + "1,250;a\n980;b\n" * 20, "kind", "'mass' has '1,250'.*thousands"),
        ("name,kind\n" + "x,a\nx,b\n" * 20, "kind", "no column to predict from"),
        (CLEAN[:100], "kind", "needs 20 rows"),
        ("", "kind", "has no table"),
        (CLEAN.encode("utf-16"), "kind", "not UTF-8"),
        ("x,kind\n" + "1,a\n" * (spreadsheet.MAX_ROWS + 1), "kind", "too large"),
        ("x," * spreadsheet.MAX_COLUMNS + "kind\n", "kind", "too large"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_the_message_names_the_cause(read, content, target, message):
    with pytest.raises(KataError, match=message):
        read(content, target)
