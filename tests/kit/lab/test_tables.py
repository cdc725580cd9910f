"""Reading people's own tables."""

import numpy as np
import pytest

from forest_kata.errors import KataError
from forest_kata.lab.tables import read_table, reading
from forest_kata.text import decode

ROWS = [(f"{n * 37 % 41 / 4:.2f}", f"{900 + n * 13 % 40 * 9}", "ab"[n % 2]) for n in range(40)]
CLEAN = "height,mass,kind\n" + "".join(",".join(row) + "\n" for row in ROWS)
HEADERLESS = CLEAN.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, seed=0).data

    return read


def with_column(name, cells):
    lines = zip(CLEAN.splitlines(), [name, *cells], strict=True)
    return "".join(f"{line},{cell}\n" for line, cell in lines)


def with_target(cells):
    rows = zip(ROWS, cells, strict=True)
    return "height,mass,kind\n" + "".join(f"{a},{b},{cell}\n" for (a, b, _), cell in rows)


def shuffled(values):
    return np.random.default_rng(1).permutation(list(values)).tolist()


def last_column(data):
    return sorted({*data.X[:, -1], *data.held_out_X[:, -1]})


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
    "case and spaces": CLEAN.replace(",", " , ").replace("kind", "Kind"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "endless empty rows": CLEAN + ",,\n" * 150_000,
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
    assert data.notes == ("Rows left out because 'kind' is missing (empty, '?'): 2.",)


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
        (CLEAN.replace("9.25", "9,25"), "kind", "4 cells in row 3, and 3 column names"),
        (CLEAN.replace("9.25", '"9.25'), "kind", "stray quote"),
        ("mass;kind\n" + "1,250;a\n980;b\n" * 20, "kind", "'mass' has '1,250'.*thousands"),
        ("name,kind\n" + "x,a\nx,b\n" * 20, "kind", "no column to predict from"),
        (CLEAN[:100], "kind", "needs 20 rows"),
        ("", "kind", "has no table"),
        (b"PK\3\4\24\0\0\0\10\0\xb7\x91", "kind", "CSV UTF-8"),
        (with_target(["はい、", "いえ、"] * 20).encode("shift_jis"), "kind", "CSV UTF-8"),
        (with_target(["берёза", "сосна"] * 20).encode("cp1251"), "kind", "CSV UTF-8"),
        (CLEAN.replace("9.25", '"9.25') + CLEAN * 400, "kind", "stray quote"),
        ("height,mass,kind\n", "kind", "needs 20 rows"),
        (CLEAN, "a", "no column named 'a'.*height, mass, kind"),
        (CLEAN.replace("b\n", "A\n"), "kind", "same in every row.*'a' = 'A'"),
        (HEADERLESS, "a", "no row of column names"),
        (HEADERLESS, "kind", "no row of column names"),
        (HEADERLESS, None, "no row of column names"),
        (HEADERLESS.replace("a", "0").replace("b", "1"), "0", "no row of column names"),
        ("red,big,yes\nred,small,no\nblue,big,yes\n" * 9, "yes", "no row of column names"),
        ("".join(f"{n % 7},{'ab'[n // 15]}\n" for n in range(30)), "a", "no row of column names"),
        ("x,kind\n" + "1,a\n" * (reading.MAX_ROWS + 1), "kind", "too large"),
        ("x," * reading.MAX_COLUMNS + "kind\n", "kind", "too large"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_the_message_names_the_cause(read, content, target, message):
    with pytest.raises(KataError, match=message):
        read(content, target)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["", "Ã©", "ρ 😀\r\n", "a\0é", "~{ab~}", "x" * 300_000 + "é"], ids=len
)
def test_unicode_is_never_misread(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["BMI,Größe", "café crème", "año, niño", "prix en €"])
def test_windows_text(text):
    assert decode(text.encode("cp1252")) == text


def test_any_bytes_become_text():
    for start in (b"", b"\xff\xfe", b"\xef\xbb\xbf"):
        assert decode(start + bytes(range(255)))


def test_a_windows_table_keeps_its_accents(read):
    data = read(with_target(["frêne", "chêne"] * 20).encode("cp1252"))
    assert data.classes == ("chêne", "frêne")


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ("2019,2020,kind", "ab"),
        ("2019,2020,2021", "01"),
        ("0,1,2", "12"),
        ("length,words,spam", ["ham", "spam"]),
        (",words,spam", ["ham", "spam"]),
    ],
)
def test_names_that_look_like_values(read, names, classes):
    content = with_target([*classes] * 20).replace("height,mass,kind", names)
    data = read(content, names.split(",")[2])
    assert (len(all_rows(data)), data.classes) == (40, tuple(classes))


@pytest.mark.parametrize(
    ("cells", "separator", "numbers", "note"),
    [
        (["6.125", "7"], ",", [6.125, 7], ""),
        (['"6,125"', "7"], ",", [7, 6125], "separate thousands"),
        (["6.125", "7.250"], "\t", [6.125, 7.25], "be a decimal mark"),
        (["6,125", "7,250"], ";", [6.125, 7.25], "be a decimal mark"),
        (['"(1,200.50)"', "$(3.00)", "2.50-", "$ -", "4"], ",", [-1200.5, -3, -2.5, 0, 4], ""),
        (["(1.200,50 €)", "4"], ";", [-1200.5, 4], ""),
        (["1", "1", ".", "1", "3"], ",", [1, 3], "set to its median"),
    ],
)
def test_numbers(read, cells, separator, numbers, note):
    rows = "".join(f"{cell}{separator}{kind}\n" for cell in cells for kind in "ab")
    data = read(f"x{separator}kind\n" + rows * 10)
    assert last_column(data) == numbers
    assert [note in found for found in data.notes] == [True] * bool(note)


SPREAD = [1000 + n * n * 7 for n in range(40)]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("tree", range(40)),
        ("tree", shuffled(range(500, 540))),
        ("tree", range(40, 0, -1)),
        ("tree", [n * 5 // 2 for n in range(40, 0, -1)]),
        ("tree", shuffled([*range(39), ""])),
        ("TreeID", shuffled(SPREAD)),
        ("tree_id", shuffled(SPREAD)),
        ("Tree no.", SPREAD),
    ],
)
def test_ids_are_left_out(read, name, cells):
    data = read(with_column(name, cells))
    assert data.features == ("height", "mass")
    assert data.notes == (f"{name!r} is left out: it only numbers the rows.",)


@pytest.mark.parametrize(
    ("name", "cells", "doubted"),
    [
        ("Amount paid", shuffled(SPREAD), False),
        ("price", SPREAD, True),
        ("Reynolds number", shuffled(SPREAD), True),
        ("age", shuffled(range(18, 90))[:40], True),
    ],
)
def test_distinct_whole_measurements_are_kept(read, name, cells, doubted):
    data = read(with_column(name, cells))
    assert data.features[-1] == name
    assert ["may be an id" in note for note in data.notes] == [True] * doubted


@pytest.mark.parametrize(
    ("cells", "leaks"),
    [
        (["no", "yes"] * 20, True),
        (["ash", "elm", "fir", "oak"] * 10, True),
        ([1, 2, 3, 4] * 10, True),
        ([n % 2 * 50 + n / 8 for n in range(40)], True),
        (["no", "no", "yes", "yes"] * 10, False),
        (["no", "yes"] * 14 + ["yes", "no"] * 6, False),
    ],
)
def test_a_column_that_gives_the_target_away_is_kept_with_a_note(read, cells, leaks):
    data = read(with_column("extra", cells))
    assert data.features[-1].startswith("extra")
    assert any("'extra' gives the target away" in note for note in data.notes) == leaks


def test_sorting_by_class_gives_nothing_away(read):
    data = read("x,kind\n" + "0,a\n1,a\n" * 50 + "0,b\n1,b\n" * 50)
    assert data.notes == ()


@pytest.mark.parametrize("row", ["Total,43020,40", "200,43020,Summe", "合計,43020,", "5,1075,0.5"])
@pytest.mark.parametrize("classes", ["ab", "01"])
def test_a_row_of_totals_is_left_out(read, row, classes):
    content = with_target(classes * 20)
    for changed in (content + row, content.replace("\n", f"\n{row}\n", 1)):
        data = read(changed)
        [note] = data.notes
        assert all_rows(data) == all_rows(read(content))
        assert "Rows left out" in note


def test_a_rare_class_is_kept_with_a_note(read):
    data = read(CLEAN + "1,2,c\n9,8,c\n")
    assert data.classes == ("a", "b", "c")
    assert "too few to learn: 'c'" in data.notes[0]


@pytest.mark.parametrize(
    ("cells", "classes", "rows", "note"),
    [
        (["YES", "Yes", "Yes", "yes", "No"] * 8, ("No", "Yes"), 40, "'Yes' = 'YES' = 'yes'"),
        (["y", "Y", "n", "N"] * 10, ("n", "y"), 40, "'y' = 'Y', 'n' = 'N'"),
        (["1", "1.0", "10", "2"] * 10, ("1", "2", "10"), 40, "'1' = '1.0'"),
        (["RR", "Rr", "rr", "other"] * 10, ("RR", "Rr", "other", "rr"), 40, ""),
        (["EU", "NA", "SA", "EU"] * 10, ("EU", "NA", "SA"), 40, "'NA' is taken for a value"),
        (["+"] * 36 + ["-"] * 4, ("+", "-"), 40, "'-' is taken for a value"),
        (["yes", "no"] * 18 + ["NA", "NA", "-", "."], ("no", "yes"), 36, "('NA', '-', '.'): 4"),
        (["0", "1", "NA", "1"] * 10, ("0", "1"), 30, "missing ('NA'): 10"),
    ],
)
def test_what_makes_a_class(read, cells, classes, rows, note):
    data = read(with_target(cells))
    assert (data.classes, len(all_rows(data))) == (classes, rows)
    assert [note in found for found in data.notes] == [True] * bool(note)


def test_case_and_na_count_in_features_as_in_the_target(read):
    data = read(with_column("gene", ["BB", "Bb", "bb", "NA", ""] * 8))
    assert [name[8:] for name in data.features[2:]] == ["(missing)", "BB", "Bb", "NA", "bb"]
