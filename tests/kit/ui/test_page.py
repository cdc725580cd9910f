"""`lab --html`, in a real browser with no network."""

import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from forest_kata.cli import main
from forest_kata.lab import survey, variance
from forest_kata.lab.datasets import shipped
from forest_kata.lab.forest import grow_forest
from forest_kata.lab.plane import choose_plane
from forest_kata.trees import route, winner
from forest_kata.ui.page.content import threshold_text
from lab_support import reference_grower

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
grower = pytest.fixture(reference_grower)
PHONE = {"width": 360, "height": 740}
QUESTIONS = [f"How satisfied are you with the {part} of our service?" for part in ("cost", "pace")]


def write_page(folder, *options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(variance, "TRAINING_SETS", 2)  # the slow part, and tested elsewhere
        assert main(["lab", "--solutions", *options, f"--html={folder / 'lab.html'}"]) == 0
    return folder / "lab.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def twins_page(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("twins"), "--trees=61")


@pytest.fixture(scope="module")
def sparse_page(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("sparse"), "--data=sparse", "--trees=8")


@pytest.fixture(scope="module")
def table_page(tmp_path_factory):
    """Smokers are ill, and so are those who came between two dates. Ten columns get a note."""
    folder = tmp_path_factory.mktemp("table")
    lines = [["smoker", "date", *QUESTIONS, *(f"empty {n}" for n in range(10)), "health"]]
    for n in range(120):
        smoker, day = n % 2, n // 2 % 20
        health = "ill" if smoker or 7 < day < 12 else "well"
        lines.append(["yes" if smoker else "no", 20241101 + day, n % 7, n % 9, *[""] * 10, health])
    (folder / "t.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return write_page(folder, f"--data={folder / 't.csv'}", "--target=health", "--trees=12")


@pytest.fixture
def tab(browser):
    tab, trouble = browser.new_page(offline=True), []
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    tab.on("request", lambda sent: sent.url.startswith("http") and trouble.append(sent.url))
    yield tab
    tab.close()
    assert trouble == []


def traces(tab, chart):
    return tab.evaluate("id => document.getElementById(id).data", chart)


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def counts(tab, forest):
    return list(map(int, texts(tab, f"#roots .{forest}")))


def slide(tab, features, trees):
    tab.fill("#features", str(features - 1))
    tab.fill("#trees", str(trees))


def test_it_opens_at_bagging_with_one_tree_and_no_challenge_met(tab, twins_page):
    tab.goto(twins_page.as_uri())
    assert texts(tab, "#controls label") == ["Bagging (all 6 features)", "1 tree"]
    assert tab.inner_text("#challenges-card h2").startswith("Challenges")
    assert [text[0] for text in texts(tab, "#challenges li")] == ["○"] * 3
    assert "Out of bag: each training row" in tab.inner_text("#figures")
    assert "How alike two trees' answers are" in tab.inner_text("#figures")


def test_a_challenge_out_of_the_sliders_reach_is_not_set(tab, tmp_path):
    tab.goto(write_page(tmp_path, "--trees=30", "--features=1").as_uri())
    tab.press("#trees", "End")
    [challenge] = texts(tab, "#challenges li")
    assert challenge.startswith("✓ Met: With 30 trees")
    assert "2 of 3. Write the page again with --trees 100" in tab.inner_text("#challenges-note")


def test_the_regions_are_the_votes_of_the_trees(tab, twins_page, grower):
    data = shipped("twins")
    plane = choose_plane(data, survey.COLUMNS, survey.ROWS)
    rows = [
        [values[(across, up)[axis]] for axis, values in plane.values]
        for up in range(survey.ROWS)
        for across in range(survey.COLUMNS)
    ]
    tab.goto(twins_page.as_uri())
    slide(tab, 2, 4)
    for panel, features, count in (("one-tree", 6, 1), ("bagged", 6, 4), ("forest", 2, 4)):
        trees = grow_forest(grower.ask, data, features, range(count), 0).trees
        cells, points = traces(tab, panel)
        drawn = [int(cell) for row in cells["z"] for cell in row]
        assert drawn == [winner([route(tree, row)[1] for tree in trees]) for row in rows]
        assert np.median(points["x"]) == pytest.approx(np.median(data.X[:, 1]), abs=0.01)
        assert points["marker"]["symbol"].count("x") == data.y.sum()


def test_every_setting_of_the_sweep_is_there_with_its_pick(tab, sparse_page, capsys):
    tab.goto(sparse_page.as_uri())
    capsys.readouterr()
    main(["lab", "--solutions", "--json", "--data=sparse", "--sweep", "--trees=5"])
    sweep = json.loads(capsys.readouterr().out)
    slide(tab, 10, 5)
    oob, _, pick = traces(tab, "sweep")
    assert tab.inner_text("#features-label") == "10 features per split"
    assert oob["x"] == list(range(1, 31))
    assert oob["y"] == [forest["oob_error"] for forest in sweep["sweep"]]
    assert pick["x"] == [sweep["pick"]]
    assert f"it: {len(sweep['within_noise']) - 1} of the 29" in tab.inner_text("#sweep-note")
    assert "nearest setting measured, 8 features" in tab.inner_text("#variance-note")


def test_the_roots_count_every_tree(tab, sparse_page):
    tab.goto(sparse_page.as_uri())
    slide(tab, 1, 8)
    assert texts(tab, "#roots bdi")[8] == "22 others"
    assert counts(tab, "ours")[8] > 0
    assert sum(counts(tab, "ours")) == sum(counts(tab, "baseline")) == 8


def test_a_table_reads_the_right_way_round(tab, table_page):
    tab.goto(table_page.as_uri())
    assert "Predicts 'health'" in tab.inner_text("header")
    root, first, second = texts(tab, "#tree summary")
    assert (root, texts(tab, "#tree .leaf")[0]) == ("smoker is yes?", "yes: class ill")
    assert {first[-11:], second[-11:]} == {"20241108.5?", "20241112.5?"}
    assert texts(tab, "#importance bdi")[:2] == ["smoker", "date"]
    assert set(QUESTIONS) < set(texts(tab, "#roots bdi"))


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.1, 0.20371, "0.152"), (1.00001, 1.00003, "1.00002"), (-2e8, -1e8, "-150000000")],
)
def test_a_threshold_has_the_digits_that_it_needs(low, high, text):
    assert threshold_text((low + high) / 2, np.array([low, high])) == text


def test_the_sliders_give_the_numbers_of_lab_json(tab, twins_page, capsys):
    tab.goto(twins_page.as_uri())
    slide(tab, 2, 61)
    moves = [
        ("#features", "ArrowLeft", 1, 61),
        ("#trees", "ArrowLeft", 1, 60),
        ("#trees", "ArrowLeft", 1, 59),
        ("#features", "End", 6, 59),
        ("#trees", "Home", 6, 1),
    ]
    for slider, key, features, trees in moves:
        tab.press(slider, key)
        capsys.readouterr()
        main(["lab", "--solutions", "--json", f"--features={features}", f"--trees={trees}"])
        expected = json.loads(capsys.readouterr().out)
        forest = expected["forest"]
        assert tab.locator("#figures .value").all_inner_texts() == [
            f"{forest['oob_error']:.1%} on {forest['oob_rows']} of 150 rows",
            f"{forest['held_out_error']:.1%}",
            f"{forest['tree_error']:.1%}",
            f"{forest['correlation']:.3f}" if trees > 1 else "needs two trees",
        ]
        ticks = [text.startswith("✓") for text in tab.locator("#challenges li").all_inner_texts()]
        assert ticks == [challenge["met"] for challenge in expected["challenges"]]
        roots = [forest["root_features"], expected["bagging"]["root_features"]]
        assert [counts(tab, "ours"), counts(tab, "baseline")] == roots
        curves = [expected["oob_errors"], expected["held_out_errors"]]
        assert [curve["y"] for curve in traces(tab, "errors")[:2]] == curves
        assert f"{curves[1][0]:.1%} with one tree" in tab.inner_text("#errors-note")
        assert f"{curves[1][-1]:.1%} with" in tab.inner_text("#errors-note")
        assert len(traces(tab, "correlations")[0]["z"]) == min(trees, 30)
        assert f"T = {trees} gives" in tab.inner_text("#variance-note")
    assert tab.inner_text("#tree").startswith(f"f{forest['root_features'].index(1)} ≤")


@pytest.mark.parametrize("page", ["twins_page", "sparse_page", "table_page"])
def test_it_fits_a_phone_with_the_sliders_in_view(tab, request, page):
    tab.set_viewport_size(PHONE)
    tab.goto(request.getfixturevalue(page).as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    panel = tab.locator("#forest .main-svg").first.bounding_box()
    assert (
        tab.locator("#trees").bounding_box()["y"] < panel["y"] < PHONE["height"] - panel["height"]
    )


def test_names_from_a_table_stay_text_and_the_page_can_be_rewritten(tab, twins_page, tmp_path):
    name, label = "</script><b>$x</b>&lt;", "<img src=x>"
    rows = "".join(f"{n % 2 * 5 + n % 3},{label}{n % 2},<i>{n % 3}\n" for n in range(40))
    (tmp_path / "t.csv").write_text(f"{name},kind,<u>note\n{rows}")
    page = shutil.copy(twins_page, tmp_path / "lab.html")
    table = f"--data={tmp_path / 't.csv'}", "--target=kind", "--features=4"
    assert main(["lab", "--solutions", "--trees=3", *table, f"--html={page}"]) == 0
    tab.goto(page.as_uri())
    assert name in texts(tab, "#roots bdi")
    assert name in texts(tab, "#importance bdi")
    assert name in tab.inner_text("#regions-note")
    assert f"{name} ≤" in tab.inner_text("#tree")
    assert f"class {label}0" in tab.inner_text("#tree")
    assert "'<u>note' is text" in tab.text_content("#notes")
    assert tab.is_visible("#scikit-learn")
    assert tab.is_hidden("#variance-card")
