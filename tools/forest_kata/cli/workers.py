"""Starts the workers that a command runs somebody's code in."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from forest_kata.grading.settings import find_settings
from forest_kata.runner.client import Worker, core_count, start_workers
from forest_kata.runner.sandbox import GUARDS
from forest_kata.runner.selftest import choose_sandbox

CHECK_WORKERS = min(2, core_count())  # a check has too little parallel work for more


@contextmanager
def workers(
    count: int, paths: Sequence[Path] = (), unconfined: bool = False
) -> Iterator[list[Worker]]:
    """Confined wherever that works. Where it does not, code at a path needs `unconfined`."""
    # The totals are sized for grading, and a large experiment would outgrow them.
    limits = find_settings(Path.cwd(), avoid=paths).limits
    limits = replace(limits, total_seconds=math.inf, answer_bytes=math.inf)
    sandbox = choose_sandbox(paths, limits.megabytes, unconfined, required=bool(paths))
    if paths and not unconfined and sandbox.not_in_force:
        gaps = ", ".join(GUARDS[guard] for guard in sandbox.not_in_force)
        print(f"This system does not stop the code from {gaps}.", file=sys.stderr)
    with start_workers(count, sandbox, limits) as started:
        yield started
