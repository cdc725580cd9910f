"""`lab --html`, in a real browser with no network."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from forest_kata.cli import main

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def twins_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "lab.html"
    assert main(["lab", "--solutions", "--trees=61", f"--html={path}"]) == 0
    return path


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


def test_the_sliders_give_the_numbers_of_lab_json(tab, twins_page, capsys):
    tab.goto(twins_page.as_uri())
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
        assert [bars["x"] for bars in traces(tab, "roots")] == roots
        curves = [expected["oob_errors"], expected["held_out_errors"]]
        assert [curve["y"] for curve in traces(tab, "errors")[:2]] == curves
        assert len(traces(tab, "correlations")[0]["z"]) == min(trees, 30)
        assert f"T = {trees} gives" in tab.inner_text("#variance-note")
    assert tab.inner_text("#tree").startswith(f"f{forest['root_features'].index(1)} ≤")


def test_it_fits_a_phone(tab, twins_page):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(twins_page.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.locator(".chart .plot-container").count() == 4


def test_names_from_a_table_stay_text_and_the_page_can_be_rewritten(tab, twins_page, tmp_path):
    name, label = "</script><b>$x</b>&lt;", "<img src=x>"
    rows = "".join(f"{n % 2 * 5 + n % 3},{label}{n % 2},<i>{n % 3}\n" for n in range(40))
    (tmp_path / "t.csv").write_text(f"{name},kind,<u>note\n{rows}")
    page = shutil.copy(twins_page, tmp_path / "lab.html")
    table = f"--data={tmp_path / 't.csv'}", "--target=kind", "--features=4"
    assert main(["lab", "--solutions", "--trees=3", *table, f"--html={page}"]) == 0
    tab.goto(page.as_uri())
    assert name in tab.locator("#roots .ytick").all_text_contents()
    assert f"{name} ≤" in tab.inner_text("#tree")
    assert f"class {label}0" in tab.inner_text("#tree")
    assert "'<u>note' is text" in tab.inner_text("header")
    assert tab.is_visible("#scikit-learn")
    assert tab.is_hidden("#variance-card")
