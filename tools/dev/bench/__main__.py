"""`nox -s bench`: each speed target beside its baseline. Name some parts to run only those."""

import compileall
import os
import sys
from collections.abc import Callable

from rich.console import Console
from rich.table import Table

from forest_kata.course.paths import KIT

from . import check, classroom, drafts, grow, large, site, sweep, watch
from .measure import Row

PARTS: dict[str, Callable[[], list[Row]]] = {
    "watch": watch.rows,
    "check": check.rows,
    "commands": check.command_rows,
    "class": classroom.rows,
    "drafts": drafts.rows,
    "sweep": sweep.rows,
    "grow": grow.rows,
    "large": large.rows,
}
SLOW_PARTS: dict[str, Callable[[], list[Row]]] = {
    "site": site.rows,
    "saves": watch.memory_rows,
    "large-class": large.class_rows,
}

if __name__ == "__main__":
    every = PARTS | SLOW_PARTS
    if unknown := set(sys.argv[1:]) - set(every):
        sys.exit(f"No part named {', '.join(unknown)}. Choose from: {', '.join(every)}")
    # Without bytecode the baselines would start slowly, which would flatter us.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for folder in ("tools", "kata"):
        compileall.compile_dir(KIT / folder, quiet=1)
    for name in sys.argv[1:] or PARTS:
        print(f"\nMeasuring {name}...", flush=True)
        table = Table("Work", "Ours", "Baseline", "Result", "Target", "", box=None)
        for row in every[name]():
            verdict = {True: "met", False: "MISSED", None: ""}[row.met]
            table.add_row(row.work, row.ours, row.baseline, row.result, row.target, verdict)
        Console(markup=False, width=130).print(table)
