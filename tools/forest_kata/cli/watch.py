"""`watch`: recheck on every save."""

from argparse import Namespace


def run(options: Namespace) -> int:
    from forest_kata.cli.live.watcher import Watcher, check_once, is_interactive
    from forest_kata.ui import commands
    from forest_kata.ui.console import make_console
    from forest_kata.ui.fitting import whole
    from forest_kata.ui.report import stage_list

    console = make_console()
    if not is_interactive(console):
        return check_once(console)
    watcher = Watcher(console)
    watcher.run()
    if watcher.settled:
        console.print(*whole([stage_list(console, watcher.settled)]))
    console.print(f"To carry on: {commands.kit('watch')}", soft_wrap=True)
    return 0
