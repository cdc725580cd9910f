"""Drives the site in Chromium, for its test and its benchmark."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

from forest_kata.course.paths import KIT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Not localhost, so the browser allows no service worker, as on another laptop in the room.
HOST = "dojo.test"
MILLISECONDS = 120_000


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Page, list[str]]]:
    """The site's page, built into `folder` if need be, and the outside requests that it made."""
    serve = [sys.executable, "-u", str(KIT / "tools/checker.py"), "site", str(folder), "--serve"]
    only_ours = [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
        "--no-proxy-server",
    ]
    outside: list[str] = []

    def note(url: str) -> None:
        if not url.startswith((f"http://{HOST}:", "blob:", "data:")):
            outside.append(url)

    server = subprocess.Popen([*serve, "--port=0"], stdout=subprocess.PIPE, text=True)
    with server, sync_playwright() as driver:
        try:
            addresses = (re.search(r"127.0.0.1:(\d+)", line) for line in server.stdout or ())
            port = next(filter(None, addresses))[1]
            page = driver.chromium.launch(executable_path=CHROMIUM, args=only_ours).new_page()
            page.set_default_timeout(MILLISECONDS)
            page.context.on("request", lambda request: note(request.url))
            page.goto(f"http://{HOST}:{port}/")
            yield page, outside
        finally:
            server.terminate()


def cell(page: Page, text: str) -> Locator:
    return page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=text)).first


def run(page: Page, text: str, new: str | None = None) -> str:
    """Run the first cell that holds `text`, after typing `new` over it, and give its output."""
    found = cell(page, text)
    found.locator(".cm-line").first.click()
    if new:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(new)
    prompt = found.locator(".jp-InputPrompt")
    prompt.evaluate("prompt => prompt.textContent = ''")  # or the last run's number would do
    page.keyboard.press("Control+Enter")
    expect(prompt).to_have_text(re.compile(r"\[\d+\]"), timeout=MILLISECONDS)
    return " ".join(found.locator(".jp-OutputArea").inner_text().split())
