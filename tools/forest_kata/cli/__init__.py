"""The command line. Each command is the module of its name, with `add_options` and `run`.

Only the chosen command's module is imported. Those that run code import the checker late, so that
a worker can start meanwhile.
"""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module

from forest_kata.errors import KataError

COULD_NOT_RUN, INTERRUPTED = 2, 130
COMMANDS = {
    "watch": "check your code on every save (the default)",
    "check": "check your kata, a file, a folder or a whole class",
    "hint": "show the next hint for your current problem",
    "solution": "show the reference solution",
    "reset": "back your work up, and restore the stubs",
    "init": "make a new workspace",
    "dojo": "watch for a room: turns, a timer and a summary",
    "quiz": "predict first, then see it measured",
    "lab": "experiment with the forests that your code grows",
    "notebook": "write the kata as a notebook",
    "site": "build that notebook as a site that needs no install",
    "handout": "make a folder for students, with no solutions",
    "rubric": "print the rules, points and costs",
    "gradescope": "build a Gradescope autograder",
}
_RUN_CODE = ("watch", "check", "hint", "dojo", "quiz", "lab")


def main(argv: Sequence[str] | None = None) -> int:
    options = _parse((sys.argv[1:] if argv is None else argv) or ["watch"])
    # The checker's arrays are small, and a pool of BLAS threads only slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # or it keeps rescanning pytest's modules and the checker's caches
    atexit.register(gc.freeze)  # or it would scan them all several times more on the way out
    try:
        if options.command in _RUN_CODE:
            from forest_kata.runner.sandbox import warm_up

            warm_up()
        status: int = import_module(f"forest_kata.cli.{options.command}").run(options)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return INTERRUPTED
    except (KataError, OSError) as error:
        from forest_kata.ui.console import make_console, safe

        make_console(stderr=True).print(safe(str(error), "red"), soft_wrap=True)
        return COULD_NOT_RUN
    return status


def _parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="forest-kata", description="Learn random forests by writing one.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == argv[0] and hasattr(
            module := import_module(f"{__name__}.{name}"), "add_options"
        ):
            module.add_options(command)
    return parser.parse_args(argv)
