"""A full check against cold pytest, and each command with and without nox."""

import sys
from functools import partial

from forest_kata.course.paths import KIT

from .measure import CHECKER, PYTEST, Row, faster, medians, memory, seconds, solved_workspace, usage

NOX = (sys.executable, "-m", "nox", "-f", str(KIT / "noxfile.py"), "-s")
NOX_SECONDS, MEGABYTES = 0.4, 300
COMMANDS = (
    "init .",
    "rubric",
    "check --stage predict",
    "solution grow --yes",
    "lab",
    "reset split",
)


def rows() -> list[Row]:
    found = []
    with solved_workspace() as workspace:
        for work, options in (("the 7 core stages", []), ("all 12 stages", ["--solutions"])):
            check = *CHECKER, "check", *options
            ours, cold = medians(
                partial(seconds, *check, cwd=workspace),
                partial(seconds, *PYTEST, *options, cwd=workspace),
                repeats=9,
            )
            found.append(faster(f"Full check, {work}", ours, cold, 1))
            found.append(memory("  Its memory", usage(*check, cwd=workspace).megabytes, MEGABYTES))
    return found


def command_rows() -> list[Row]:
    found = []
    with solved_workspace() as workspace:
        for name, *options in map(str.split, COMMANDS):
            direct, through_nox = medians(
                partial(seconds, *CHECKER, name, *options, cwd=workspace),
                partial(seconds, *NOX, name, "--", *options, cwd=workspace),
            )
            extra = through_nox - direct
            figures = f"{through_nox:.2f} s", f"{direct:.2f} s", f"{extra:+.2f} s"
            work = f"`{' '.join([name, *options])}`, through nox against directly"
            found.append(Row(work, *figures, f"+{NOX_SECONDS} s", extra <= NOX_SECONDS))
    return found
