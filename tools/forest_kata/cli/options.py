"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from forest_kata.course.stages import EXERCISE_OF, EXERCISES, STAGES


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return read


def decimal(lowest: float, highest: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if lowest <= (number := float(text.replace(",", "."))) <= highest:
                return number
        raise ArgumentTypeError(f"must be a number from {lowest} to {highest}")

    return read


def exercise_name(text: str) -> str:
    """A file, a function or a stage: whichever the learner thinks of."""
    name = Path(text).stem.lower()
    if name in STAGES:
        return STAGES[name].exercise
    if name not in EXERCISE_OF and name not in EXERCISES:
        raise ArgumentTypeError(f"choose from {', '.join(EXERCISES)}")
    return EXERCISE_OF.get(name, name)


def add_path(command: ArgumentParser) -> None:
    """For the commands that take one solution."""
    add = command.add_argument
    add("path", nargs="?", type=Path, metavar="PATH", help="a file or folder (default: your kata)")
    add("--unconfined", action="store_true", help="run the code with all your rights")


def add_run_options(command: ArgumentParser) -> None:
    """For the commands that can run anybody's code."""
    add = command.add_argument
    add("--solutions", action="store_true", help="use the reference solution")
    add("--json", action="store_true", help="print one JSON object")
    add("--seed", type=whole_number(0, 2**32), default=0, metavar="N", help="draw other cases")
    add("--unconfined", action="store_true", help="run the code with all your rights")
