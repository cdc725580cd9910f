"""`handout`: a copy of the kit for students."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_options(command: ArgumentParser) -> None:
    command.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")


def run(options: Namespace) -> int:
    from forest_kata.grading.handout import make_handout
    from forest_kata.grading.settings import find_settings
    from forest_kata.ui.plain import say
    from forest_kata.ui.rubric import rubric_text

    settings = find_settings(Path.cwd())
    make_handout(options.folder, settings, rubric_text(settings))
    edits = "can show" if settings.edit_hints else "never show"
    say(f"Wrote {options.folder}, marked out of {settings.rubric.max_score:g}.")
    say(f"Its hints {edits} the edit that mends a bug: see edit-hints in pyproject.toml.")
    say("Zip it, or make it a repository of its own. The kit's git history has the solutions.")
    return 0
