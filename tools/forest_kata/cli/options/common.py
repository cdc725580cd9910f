"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return read


def add_run_options(command: ArgumentParser) -> None:
    """For the commands that can run anybody's code."""
    add = command.add_argument
    add("--solutions", action="store_true", help="use the reference solution")
    add("--json", action="store_true", help="print one JSON object")
    add("--seed", type=whole_number(0, 2**32), default=0, metavar="N", help="draw other cases")
    add("--unconfined", action="store_true", help="run other people's code with all your rights")
