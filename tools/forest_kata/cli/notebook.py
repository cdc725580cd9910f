"""`notebook`: the kata as one notebook."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.publishing.notebook import NAME, notebook_file
from forest_kata.ui import commands
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        default=Path(NAME),
        metavar="FILE",
        help="default: %(default)s",
    )
    add("--install", metavar="URL", help="a wheel or git URL of the kit, for Colab")


def run(options: Namespace) -> int:
    file = options.file if options.file.suffix == ".ipynb" else Path(f"{options.file}.ipynb")
    if file.exists():
        raise KataError(f"{file} exists, and may hold your work. Open it, or choose another name.")
    write_whole(file, notebook_file(options.install))
    say(f"Wrote {file}. In VS Code, choose this kernel for it: {commands.python()}")
    say(f"In Jupyter: {commands.python('-m', 'notebook', str(file))}")
    return 0
