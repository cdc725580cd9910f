"""A progress bar that shows only in a terminal, and leaves nothing behind."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from forest_kata.lab.grower import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda task, share: None
        return
    import rich.progress

    from forest_kata.ui.console import make_console

    console = make_console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        line = bar.add_task("", total=1, visible=False)

        def show(task: str, share: float) -> None:
            if not share:
                bar.reset(line)
            bar.update(line, description=task, completed=share, visible=True)

        yield show
