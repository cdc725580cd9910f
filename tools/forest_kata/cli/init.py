"""`init`: make a workspace."""

from argparse import Namespace

from forest_kata.course.workspace import create
from forest_kata.views import commands
from forest_kata.views.plain import say


def run(options: Namespace) -> int:
    for kept in create(options.folder):
        say(f"Kept your {kept.as_posix()} as it is.")
    say(f"The kata is ready in {options.folder}. To begin:\n")
    say(commands.change_folder(options.folder))
    say(commands.kit("watch", folder=options.folder))
    return 0
