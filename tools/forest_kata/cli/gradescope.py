"""`gradescope`: build the autograder, or be it."""

import json
from argparse import Namespace
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from forest_kata.classroom.autograder import build_autograder
from forest_kata.classroom.downloads import read_download
from forest_kata.classroom.settings import find_settings
from forest_kata.classroom.submissions import work_in
from forest_kata.classroom.terms import agree_terms
from forest_kata.errors import KataError
from forest_kata.learner.confinement.rooms import CannotConfine
from forest_kata.views.plain import say


def run(options: Namespace) -> int:
    if options.run:
        _grade_upload(options.run, options.seed)
        return 0
    if options.file.exists() and not _is_autograder(options.file):
        raise KataError(f"{options.file} exists and is not an autograder. Give another name.")
    settings = find_settings(Path.cwd())
    build_autograder(options.file, settings, options.seed)
    say(f"Wrote {options.file}, which grades with seed {options.seed}.")
    say(f"In Gradescope, make a programming assignment of {settings.max_score:g} points,")
    say("and upload this file under Configure Autograder.")
    return 0


def _is_autograder(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return {"run_autograder", "forest_kata/__init__.py"} <= set(archive.namelist())


def _grade_upload(root: Path, seed: int) -> None:
    from forest_kata.classroom.grading import Grade, grade, reference_work, require_full_marks
    from forest_kata.classroom.submissions import Obstacle
    from forest_kata.judge.session import Judge, with_judge
    from forest_kata.views.gradescope import gradescope_results

    work = work_in(read_download(root / "submission"))
    source = root.resolve() / "source"
    try:
        terms = agree_terms(source, [root], seed, unconfined=False)
    except CannotConfine:  # the container holds one student's work and nothing else
        terms = agree_terms(source, [root], seed, unconfined=True)

    def reference_then_upload(judge: Judge) -> Grade | Obstacle:
        reference = grade(judge, reference_work(terms.settings), terms)
        require_full_marks(reference, terms.settings)
        return grade(judge, work, terms)

    results = gradescope_results(with_judge(reference_then_upload))
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results), encoding="utf-8")
    say(f"Score: {results['score']:g}. Confinement: {terms.guards.mechanism}.")
