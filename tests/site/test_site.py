"""The site, from building it to a mark for what is downloaded. Building it needs the network."""

import json
import subprocess
import sys

from playwright.sync_api import expect

from forest_kata.course.paths import KIT
from forest_kata.course.stubs import solution_text
from handins import THREE_FILES, TIE_BUG, notebook_cell
from tools.dev.browsing import cell, opened, run

PREDICT, GROW, VOTE = map(notebook_cell, THREE_FILES.values())
LOOPS = GROW.replace("    X, y = np", "    while True:\n        pass\n    X, y = np")
IMPORTS = "from forest_kata.notebook"


def test_a_learner_with_nothing_installed(tmp_path):
    with opened(tmp_path / "site") as (page, outside):
        assert run(page, IMPORTS) == ""
        run(page, "def predict_tree", PREDICT)
        run(page, "def grow", GROW.replace(*TIE_BUG))
        screen = run(page, "check()")
        assert "highest index" in screen
        assert "cell [3], line" in screen
        run(page, "def grow", LOOPS)
        assert "still running after" in run(page, "check()")

        page.wait_for_timeout(3000)  # for the autosave
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(cell(page, "def predict_tree")).to_contain_text("goes_left", timeout=180_000)
        run(page, IMPORTS)
        for name, code in (("predict_tree", None), ("grow", GROW), ("forest_predict", VOTE)):
            run(page, f"def {name}", code)
        screen = run(page, "check()")
        assert "7 of 7 stages passed" in screen
        assert "One tree" in screen

        # NumPy's integers have 32 bits here, so every stage has to be seen to pass.
        for name in ("bagging", "boosting", "importance", "forest", "split"):
            code = solution_text(name)
            code = code[code.index("class " if name == "forest" else "def ") :]
            run(page, code.partition("(" if name != "forest" else ":")[0], code)
        assert run(page, "check()").count(": passed") == 12

        page.keyboard.press("Control+s")
        page.get_by_role("menuitem", name="File").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Download").click()
        download.value.save_as(tmp_path / "mine.ipynb")
        assert outside == []
    assert not list((tmp_path / "site").rglob("solutions"))
    command = [
        sys.executable,
        KIT / "tools/checker.py",
        "check",
        "mine.ipynb",
        "--out=out",
        "--json",
    ]
    graded = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert graded["submissions"][0]["score"] == 100
