"""`watch`: recheck on every save."""

import sys
from argparse import Namespace

from rich.console import Console

from forest_kata.cli.verdict import own_verdict
from forest_kata.course.paths import find_workspace
from forest_kata.learner.learner import CHECK_PROCESSES, start_processes
from forest_kata.learner.target import find_target
from forest_kata.views import commands
from forest_kata.views.console import make_console


def run(options: Namespace) -> int:
    workspace, console = find_workspace(), make_console()
    if not is_interactive(console):
        return check_once(console)
    with start_processes(CHECK_PROCESSES) as processes:
        from forest_kata.cli.live.watcher import Watcher
        from forest_kata.views.report import stage_list
        from forest_kata.views.watch import WatchScreen

        watcher = Watcher(workspace, processes, WatchScreen(console, find_target()))
        watcher.run()
    if watcher.settled:
        console.print(stage_list(console, watcher.settled))
    console.print(f"To carry on: {commands.kit('watch')}", soft_wrap=True)
    return 0


def is_interactive(console: Console) -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and not console.is_dumb_terminal


def check_once(console: Console) -> int:
    report = own_verdict(find_workspace())
    from forest_kata.views.report import print_report

    print_report(console, report, find_target())
    return 0
