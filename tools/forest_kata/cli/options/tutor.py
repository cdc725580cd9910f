"""The options of the commands that look after a learner's own workspace."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from forest_kata.course.stages import CORE, EXERCISE_OF, EXERCISES, STAGES


def _exercise(text: str) -> str:
    """A file, a function or a stage: whichever the learner thinks of."""
    name = Path(text).stem.lower()
    if name in STAGES:
        return STAGES[name].exercise
    if name not in EXERCISE_OF and name not in EXERCISES:
        raise ArgumentTypeError(f"choose from {', '.join(EXERCISES)}")
    return EXERCISE_OF.get(name, name)


def _minutes(text: str) -> float:
    if not 0.01 <= (minutes := float(text.replace(",", "."))) <= 600:
        raise ArgumentTypeError("must be between 0.01 and 600")
    return minutes


def solution(command: ArgumentParser) -> None:
    add = command.add_argument
    add("name", nargs="?", type=_exercise, metavar="NAME", help="default: the one in hand")
    add("--yes", action="store_true", help="show it even if you have not finished it")


def reset(command: ArgumentParser) -> None:
    command.add_argument("name", nargs="?", type=_exercise, metavar="NAME", help="default: all")


def init(command: ArgumentParser) -> None:
    command.add_argument("folder", type=Path, metavar="DIR")


def dojo(command: ArgumentParser) -> None:
    add = command.add_argument
    add("names", nargs="*", metavar="NAME", help="who is here, in driving order")
    add("--minutes", type=_minutes, default=5.0, metavar="M", help="length of a turn (default: 5)")
    stages = [stage.id for stage in CORE]
    add("--start", choices=stages, metavar="ID", help="begin at this stage, earlier work supplied")
