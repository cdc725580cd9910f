"""Drives the site in Chromium, for its test and its benchmark."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from forest_kata.course.paths import KIT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Not localhost, so the browser allows no service worker, as on another laptop in the room.
HOST = "dojo.test"


@contextmanager
def opened(folder):
    """The site's page, built into `folder` if need be, and the outside requests that it made."""
    command = [
        sys.executable,
        "-u",
        KIT / "tools/checker.py",
        "site",
        folder,
        "--serve",
        "--port=0",
    ]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            port = next(
                found[1] for line in server.stdout if (found := re.search(r"127.0.0.1:(\d+)", line))
            )
            rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
            browser = driver.chromium.launch(
                executable_path=CHROMIUM, args=[rules, "--no-proxy-server"]
            )
            page, outside = browser.new_page(viewport={"width": 1100, "height": 900}), []
            page.set_default_timeout(180_000)
            page.context.on(
                "request",
                lambda r: (
                    r.url.startswith((f"http://{HOST}", "blob:", "data:")) or outside.append(r.url)
                ),
            )
            page.goto(f"http://{HOST}:{port}/")
            yield page, outside
        finally:
            server.terminate()


def cell(page, text):
    return page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=text)).first


def run(page, text, new=None):
    """Run the first cell that holds `text`, after typing `new` over it, and wait until it ends."""
    found = cell(page, text)
    before = found.locator(".jp-InputPrompt").inner_text()
    found.locator(".jp-InputPrompt").scroll_into_view_if_needed()
    found.locator(".cm-line").first.click()
    if new:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(new)
    page.keyboard.press("Control+Enter")
    done = re.compile(rf"^(?!{re.escape(before)})\[\d+\]")
    expect(found.locator(".jp-InputPrompt")).to_have_text(done, timeout=180_000)
    return " ".join(found.locator(".jp-OutputArea").inner_text().split())
