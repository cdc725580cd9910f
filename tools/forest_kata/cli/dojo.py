"""`dojo`: `watch` for a room."""

from argparse import Namespace
from pathlib import Path

from forest_kata.cli.watch import check_once, is_interactive
from forest_kata.course.dojo import Dojo
from forest_kata.course.paths import find_workspace
from forest_kata.course.stages import CORE, STAGES, Stage
from forest_kata.course.stubs import starting_text
from forest_kata.course.workspace import rewrite
from forest_kata.learner.learner import CHECK_PROCESSES, start_processes
from forest_kata.learner.target import find_target
from forest_kata.views import commands
from forest_kata.views.console import make_console
from forest_kata.views.plain import say, short_path


def run(options: Namespace) -> int:
    workspace, console = find_workspace(), make_console()
    notice = _supply(workspace, STAGES[options.start]) if options.start else ""
    if notice:
        say(notice)
    if not is_interactive(console):
        return check_once(console)
    names = [name.strip() for word in options.names for name in word.split(",") if name.strip()]
    dojo = Dojo(names, 60 * options.minutes)
    with start_processes(CHECK_PROCESSES) as processes:
        from forest_kata.cli.live.dojo_watcher import DojoWatcher
        from forest_kata.views.dojo import dojo_summary
        from forest_kata.views.watch import WatchScreen

        DojoWatcher(workspace, processes, WatchScreen(console, find_target()), dojo, notice).run()
    console.print("Dojo summary", style="bold")
    console.print(dojo_summary(dojo))
    say(f"To carry on: {commands.kit('dojo', *names, f'--minutes={options.minutes:g}')}")
    return 0


def _supply(workspace: Path, start: Stage) -> str:
    texts = {stage.exercise: starting_text(stage.exercise, start) for stage in CORE}
    backup = rewrite(workspace, texts)
    notice = f"Started at stage {start.number}, {start.id}"
    notice += ": the earlier stages' code was supplied." if start.number > 1 else "."
    return notice + (f"\nThe old files are in {short_path(backup)}" if backup else "")
