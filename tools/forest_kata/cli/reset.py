"""`reset`: back the exercises up, and restore their stubs."""

from argparse import ArgumentParser, Namespace

from forest_kata.cli.options import exercise_name
from forest_kata.course.paths import find_workspace, short_path
from forest_kata.course.stages import EXERCISES
from forest_kata.course.state import store
from forest_kata.course.stubs import stub_text
from forest_kata.course.workspace import rewrite
from forest_kata.ui import commands
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    command.add_argument("name", nargs="?", type=exercise_name, metavar="NAME", help="default: all")


def run(options: Namespace) -> int:
    workspace = find_workspace()
    names = [options.name] if options.name else EXERCISES
    backup = rewrite(workspace, {name: stub_text(name) for name in names})
    if not options.name:
        store(workspace, "hints", {})
    say(f"Restored {', '.join(f'{name}.py' for name in names)}")
    say(f"Your work is saved in {short_path(backup)}" if backup else "There was no work to save.")
    say(f"Next: {commands.kit('watch')}")
    return 0
