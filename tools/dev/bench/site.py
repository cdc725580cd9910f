"""The site in Chromium, against the same notebook in a local kernel."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import start_new_kernel

from forest_kata.course.stubs import solution_text

from ..browsing import opened, run
from .measure import Row, slower

START = "from forest_kata.notebook import check"
TIMED = "import time; t = time.time(); check(); print('took', time.time() - t)"


def rows() -> list[Row]:
    with TemporaryDirectory() as scratch:
        with opened(site := Path(scratch, "site")) as (page, _):
            start = time.perf_counter()
            run(page, START)
            loading = time.perf_counter() - start
            browser = _verdict_seconds(lambda code: run(page, "check()", f"{code}\n# check()"))
        size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
        local = _locally(scratch)
    return [
        slower("check() through stages 1 to 3, site against local kernel", browser, local, 5),
        Row("Opening the site, until its first cell has run", f"{loading:.0f} s", "", ""),
        Row("The site's size", f"{size / 10**6:.0f} MB", "", ""),
    ]


def _verdict_seconds(run_cell: Callable[[str], str]) -> float:
    run_cell(START + "\n" + solution_text("predict_tree") + solution_text("grow"))
    return median(float(re.findall(r"took (\S+)", run_cell(TIMED))[0]) for _ in range(7))


def _locally(folder: str) -> float:
    manager, client = start_new_kernel(cwd=folder)

    def run_cell(code: str) -> str:
        messages: list[Any] = []
        time.sleep(0.5)  # nobody checks again at once
        client.execute_interactive(code, output_hook=messages.append)
        return "".join(message["content"].get("text", "") for message in messages)

    try:
        return _verdict_seconds(run_cell)
    finally:
        manager.shutdown_kernel()
