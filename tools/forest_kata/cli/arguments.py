"""Every command and its options. This imports nothing heavy, so that --help is instant."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from forest_kata.course.stages import STAGES


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return read


def _seed(command: ArgumentParser) -> None:
    command.add_argument(
        "--seed",
        type=whole_number(0, 2**63),
        default=0,
        metavar="N",
        help="draw other random cases",
    )


def _check(command: ArgumentParser) -> None:
    command.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: your kata")
    command.add_argument("--solutions", action="store_true", help="check the reference solution")
    command.add_argument(
        "--stage", choices=STAGES, metavar="ID", help="run one stage, locked or not"
    )
    command.add_argument("--json", action="store_true", help="print one JSON object")
    _seed(command)


_COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "check": ("check your kata, a file, a folder or a whole class", _check),
}


def parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="forest-kata", description="Learn random forests by writing one.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, add_options) in _COMMANDS.items():
        add_options(commands.add_parser(name, help=summary, description=summary))
    return parser.parse_args(argv or ["watch"])
