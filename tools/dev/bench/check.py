"""A full check against cold pytest, nox's overhead, and the time that each command takes."""

import sys
from contextlib import chdir
from functools import partial

from .measure import (
    CHECKER,
    PYTEST,
    Row,
    faster,
    medians,
    peak_megabytes,
    seconds,
    solved_workspace,
)

NOX = (sys.executable, "-m", "nox", "-s")
COMMANDS = [
    ("check", "--help"),
    ("init", "."),
    ("check", "--stage", "predict"),
    ("check",),
    ("hint",),
    ("solution", "grow", "--yes"),
    ("quiz",),
    ("lab",),
    ("lab", "--sweep"),
    ("reset", "bagging"),
]


def rows() -> list[Row]:
    with solved_workspace() as workspace:
        core = medians(
            partial(seconds, *CHECKER, "check", cwd=workspace),
            partial(seconds, *PYTEST, cwd=workspace),
            repeats=9,
        )
        with chdir(workspace):
            peak = peak_megabytes(*CHECKER, "check")
    direct, cold, through_nox = medians(
        partial(seconds, *CHECKER, "check", "--solutions"),
        partial(seconds, *PYTEST, "--solutions"),
        partial(seconds, *NOX, "check", "--", "--solutions"),
        repeats=9,
    )
    extra, with_all = through_nox - direct, peak_megabytes(*CHECKER, "check", "--solutions")
    return [
        faster("Full check, the 7 core stages", core[0], core[1], 1),
        faster("Full check, all 12 stages", direct, cold, 1),
        Row("The core's memory, all processes", f"{peak:.0f} MB", "", "", "300 MB", peak < 300),
        Row(
            "With stage 12 and scikit-learn", f"{with_all:.0f} MB", "", "", "300 MB", with_all < 300
        ),
        Row(
            "nox -s check",
            f"{through_nox:.3f} s",
            f"{direct:.3f} s",
            f"{extra:+.2f} s",
            "+0.4 s",
            extra <= 0.4,
        ),
    ]


def command_rows() -> list[Row]:
    """Each command on a finished workspace: directly as ours, through nox as the baseline."""
    found = []
    with solved_workspace() as workspace:
        nox = (*NOX[:-1], "-f", CHECKER[1].replace("tools/checker.py", "noxfile.py"), "-s")
        for name, *options in COMMANDS:
            direct, through_nox = medians(
                partial(seconds, *CHECKER, name, *options, cwd=workspace),
                partial(seconds, *nox, name, "--", *options, cwd=workspace),
                repeats=3,
            )
            found.append(
                Row(" ".join([name, *options]), f"{direct:.2f} s", f"nox: {through_nox:.2f} s", "")
            )
    return found
