"""`gradescope`: build the autograder, or be it."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from forest_kata.cli.options import whole_number
from forest_kata.course.paths import require_solutions
from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.grading.examine import examine, reference_submission, require_a_pass
from forest_kata.grading.intake.files import read_item
from forest_kata.grading.intake.submissions import submission_of
from forest_kata.grading.settings import find_settings
from forest_kata.grading.setup import Setup
from forest_kata.publishing.autograder import build_autograder
from forest_kata.runner.selftest import choose_sandbox
from forest_kata.ui.gradescope import gradescope_results
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", nargs="?", type=Path, default=Path("autograder.zip"), help="default: %(default)s")
    add("--seed", type=whole_number(0, 2**32), default=0, metavar="N", help="draw other cases")
    add("--hide", action="store_true", help="show results only once the marks are published")
    add("--run", type=Path, help=SUPPRESS)  # for the zip's own run_autograder


def run(options: Namespace) -> int:
    require_solutions("build an autograder")
    if options.run:
        _grade_upload(options.run, options.seed, options.hide)
        return 0
    if options.file.exists() and not _is_autograder(options.file):
        raise KataError(f"{options.file} exists and is not an autograder. Give another name.")
    settings = find_settings(Path.cwd())
    chosen = [f"--seed={options.seed}", *(["--hide"] if options.hide else [])]
    build_autograder(options.file, settings, chosen)
    say(f"Wrote {options.file}, which grades with seed {options.seed}.")
    say(f"In Gradescope, make a programming assignment of {settings.rubric.max_score:g} points,")
    say("and upload this file under Configure Autograder.")
    return 0


def _is_autograder(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return {"run_autograder", "forest_kata/__init__.py"} <= set(archive.namelist())


def _grade_upload(root: Path, seed: int, hidden: bool) -> None:
    settings = find_settings(root.resolve() / "source")
    # The container holds one student's work and nothing else, so it can do without confinement.
    setup = Setup(settings, seed, choose_sandbox([root], settings.limits.megabytes, required=False))
    require_a_pass(examine(reference_submission(settings), setup), settings)
    result = examine(submission_of((), read_item(root / "submission")), setup)
    results = gradescope_results(result, settings, hidden)
    write_whole(root / "results" / "results.json", json.dumps(results).encode())
    say(f"Score: {results['score']:g}. Confinement: {setup.sandbox.mechanism}.")
