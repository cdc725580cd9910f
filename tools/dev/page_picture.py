"""Opens the lab's page in Chromium, and photographs it for the README."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from .bench.measure import CHECKER

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


@contextmanager
def offline_tab(width: int, height: int) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(viewport={"width": width, "height": height}, offline=True)


def draw_page_picture(picture: Path) -> None:
    with TemporaryDirectory() as folder, offline_tab(1280, 1084) as tab:
        page = Path(folder, "lab.html")
        command = [*CHECKER, "lab", "--solutions", "--html", str(page)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        tab.goto(page.as_uri())
        tab.press("#features", "Home")
        tab.press("#trees", "End")
        tab.locator("#trees").blur()
        tab.screenshot(path=picture)
