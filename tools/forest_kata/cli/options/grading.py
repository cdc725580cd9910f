"""The options of `check` and `gradescope`."""

from argparse import ArgumentParser
from pathlib import Path

from forest_kata.cli.options.common import add_run_options
from forest_kata.course.stages import STAGES


def check(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: your own kata")
    add("--stage", choices=STAGES, metavar="ID", help="run one stage, locked or not")
    add_run_options(command)


def gradescope(command: ArgumentParser) -> None:
    command.add_argument("file", nargs="?", type=Path, default=Path("autograder.zip"))
