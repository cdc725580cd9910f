"""Shows that long work is under way: only in a terminal, and leaving nothing behind."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from forest_kata.lab.grower import Progress
from forest_kata.ui.console import make_console


@contextmanager
def progress_bar(task: str = "") -> Iterator[Progress]:
    """Until it is told of a share, the bar only shows that `task` is being done."""
    if not sys.stderr.isatty():
        yield lambda task, share: None
        return
    import rich.progress

    console = make_console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        line = bar.add_task(task, total=None, visible=bool(task))

        def show(task: str, share: float) -> None:
            if not share:
                bar.reset(line)
            bar.update(line, description=task, total=1, completed=share, visible=True)

        yield show
