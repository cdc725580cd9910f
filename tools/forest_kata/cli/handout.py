"""`handout`: a copy of the kit for students."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.grading.settings import find_settings
from forest_kata.publishing.handout import make_handout
from forest_kata.publishing.notebook import notebook_file
from forest_kata.ui.lines import say
from forest_kata.ui.rubric import rubric_text


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("folder", type=Path, metavar="DIR", help="a new or empty folder")
    add("--notebook", action="store_true", help="include the kata as a notebook")
    add("--install", metavar="URL", help="where that notebook gets the handout from, on Colab")


def run(options: Namespace) -> int:

    settings = find_settings(Path.cwd())
    notebook = notebook_file(options.install) if options.notebook or options.install else None
    make_handout(options.folder, settings, rubric_text(settings), notebook)
    edits = "can show" if settings.edit_hints else "never show"
    say(f"Wrote {options.folder}, marked out of {settings.rubric.max_score:g}.")
    say(f"Its hints {edits} the edit that mends a bug: see edit-hints in pyproject.toml.")
    say("Zip it, or make it a repository of its own. The kit's git history has the solutions.")
    return 0
