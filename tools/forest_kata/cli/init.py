"""`init`: make a workspace."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.course.workspace import create
from forest_kata.ui import commands
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    command.add_argument("folder", type=Path, metavar="DIR")


def run(options: Namespace) -> int:
    for kept in create(options.folder):
        say(f"Kept your {kept.as_posix()} as it is.")
    say(f"The kata is ready in {options.folder.resolve()}. To begin:\n")
    if options.folder != Path():
        say(commands.join("cd", str(options.folder)))
    say(commands.kit("watch", folder=options.folder))
    return 0
