"""`dojo`: `watch` for a room."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.cli.options import decimal
from forest_kata.course.dojo import Dojo
from forest_kata.course.paths import find_workspace, require_solutions, short_path
from forest_kata.course.stages import CORE, STAGES, Stage
from forest_kata.course.stubs import starting_text
from forest_kata.course.workspace import rewrite
from forest_kata.ui import commands
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("names", nargs="*", metavar="NAME", help="who is here, in driving order")
    minutes = decimal(0.01, 600)
    add("--minutes", type=minutes, default=5.0, metavar="M", help="length of a turn (default: 5)")
    stages = [stage.id for stage in CORE]
    add("--start", choices=stages, metavar="ID", help="begin at this stage, earlier work supplied")


def run(options: Namespace) -> int:
    from forest_kata.cli.live.dojo_watcher import DojoWatcher
    from forest_kata.cli.live.watcher import check_once, is_interactive
    from forest_kata.cli.target import own_target
    from forest_kata.ui.console import make_console
    from forest_kata.ui.dojo import dojo_summary

    workspace, console = find_workspace(), make_console()
    notice = _supply(workspace, STAGES[options.start]) if options.start else ""
    if notice:
        say(notice)
    if not is_interactive(console):
        return check_once(console, own_target())
    names = [name.strip() for word in options.names for name in word.split(",") if name.strip()]
    dojo = Dojo(names, 60 * options.minutes)
    DojoWatcher(console, own_target(), dojo, notice).run()
    console.print("Dojo summary", style="bold")
    console.print(dojo_summary(dojo))
    say(f"To carry on: {commands.kit('dojo', *names, f'--minutes={options.minutes:g}')}")
    return 0


def _supply(workspace: Path, start: Stage) -> str:
    if start.number > 1:
        require_solutions("supply the earlier stages")
    texts = {stage.exercise: starting_text(stage.exercise, start) for stage in CORE}
    backup = rewrite(workspace, texts)
    notice = f"Started at stage {start.number}, {start.id}"
    notice += ": the earlier stages' code was supplied." if start.number > 1 else "."
    return notice + (f"\nThe old files are in {short_path(backup)}" if backup else "")
