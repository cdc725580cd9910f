"""Every command and its options. This imports nothing heavy, so that --help is instant."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from forest_kata.cli.options import grading, lab, tutor

_COMMANDS = {
    "watch": ("check your code on every save (the default)", None),
    "check": ("check your kata, a file, a folder or a whole class", grading.check),
    "hint": ("show the next hint for your current problem", None),
    "solution": ("show the reference solution", tutor.solution),
    "reset": ("back your work up, and restore the stubs", tutor.reset),
    "init": ("make a new workspace", tutor.init),
    "dojo": ("watch for a room: turns, a timer and a summary", tutor.dojo),
    "quiz": ("predict first, then see it measured", lab.quiz),
    "lab": ("experiment with the forests that your code grows", lab.lab),
    "gradescope": ("build a Gradescope autograder", grading.gradescope),
}


def parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="forest-kata", description="Learn random forests by writing one.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, add_options) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if add_options:
            add_options(command)
    return parser.parse_args(argv or ["watch"])
