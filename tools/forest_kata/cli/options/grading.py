"""The options of `check` and `gradescope`."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from forest_kata.cli.options.common import add_run_options, whole_number
from forest_kata.course.stages import STAGES


def check(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: your own kata")
    add("--stage", choices=STAGES, metavar="ID", help="run one stage, locked or not")
    add_run_options(command)
    add("--out", type=Path, metavar="DIR", help="a class's results (default: grades/NAME)")
    add("--jobs", type=whole_number(1, 1024), metavar="N", help="graded at once (default: cores)")


def gradescope(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", nargs="?", type=Path, default=Path("autograder.zip"), help="default: %(default)s")
    add("--seed", type=whole_number(0, 2**32), default=0, metavar="N", help="draw other cases")
    add("--run", type=Path, help=SUPPRESS)  # for the zip's own run_autograder
