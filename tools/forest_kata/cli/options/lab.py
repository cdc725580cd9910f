"""The options of `lab` and `quiz`."""

from argparse import ArgumentParser
from pathlib import Path

from forest_kata.cli.options.common import add_run_options


def lab(command: ArgumentParser) -> None:
    command.add_argument("path", nargs="?", type=Path, metavar="PATH", help="default: your kata")
    add_run_options(command)


def quiz(command: ArgumentParser) -> None:
    command.add_argument("question", nargs="?", help="default: the next one")
