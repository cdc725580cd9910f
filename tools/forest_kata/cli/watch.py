"""`watch`: recheck on every save."""

from argparse import ArgumentParser, Namespace

from forest_kata.cli.options import add_path


def add_options(command: ArgumentParser) -> None:
    add_path(command)


def run(options: Namespace) -> int:
    from forest_kata.cli.live.watcher import Watcher, check_once, is_interactive
    from forest_kata.cli.target import one_target
    from forest_kata.ui import commands
    from forest_kata.ui.console import make_console
    from forest_kata.ui.fitting import whole
    from forest_kata.ui.report import stage_list

    console, target = make_console(), one_target(options.path, options.unconfined)
    if not is_interactive(console):
        return check_once(console, target)
    watcher = Watcher(console, target)
    watcher.run()
    if watcher.settled:
        console.print(*whole([stage_list(console, watcher.settled)]))
    console.print(f"To carry on: {commands.kit('watch', *target.arguments)}", soft_wrap=True)
    return 0
