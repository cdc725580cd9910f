"""`check` on a class: submissions become reports, reports grades, and grades files."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.grading.batch import examine_all
from forest_kata.grading.folder import GRADEBOOK, JSON, ResultsFolder, choose_folder, work_digest
from forest_kata.grading.grade import Grade, grade_of
from forest_kata.grading.intake.layouts import Download
from forest_kata.grading.intake.submissions import Submission
from forest_kata.grading.likeness import likeness_flags
from forest_kata.grading.settings import find_settings
from forest_kata.grading.setup import Setup, set_up
from forest_kata.runner.client import core_count
from forest_kata.ui.classroom import grading_bar, print_class
from forest_kata.ui.console import make_console
from forest_kata.ui.feedback import feedback_file, feedback_text
from forest_kata.ui.gradebook import class_json, gradebook
from forest_kata.ui.report import stage_file_notes


def check_class(download: Download, options: Namespace) -> int:
    submissions = download.submissions
    if options.stage:
        raise KataError("--stage is for one solution. A class is graded on every stage.")
    if not any(submission.sources or submission.unread for submission in submissions):
        raise KataError(f"No Python file or notebook was found in {options.paths[0]}")
    folder = choose_folder(options.paths, options.out, submissions)
    settings = find_settings(Path.cwd(), avoid=options.paths)
    setup = set_up(settings, [*options.paths, folder.path], options.seed, options.unconfined)
    digests = [work_digest(submission) for submission in submissions]
    done = {work: saved for work in digests if (saved := folder.recall(setup.digest + work))}
    reused = sum(
        len(one.people) for one, work in zip(submissions, digests, strict=True) if work in done
    )
    waiting = {
        work: one for work, one in zip(digests, submissions, strict=True) if work not in done
    }
    if waiting:
        done |= _grade(waiting, folder, setup, options.jobs or core_count())

    grades, kept = folder.merged(
        _rows(submissions, [done[work][0] for work in digests], folder.earlier)
    )
    everyone = sorted(
        grades + [_kept(grade, setup) for grade in kept], key=lambda g: (g.student.casefold(), g.id)
    )
    whole = class_json(everyone, setup)
    files = [(grade.feedback, feedback_file(grade, done[grade.work][1])) for grade in grades]
    aside = folder.export(
        [*files, (JSON, json.dumps(whole).encode()), (GRADEBOOK, gradebook(everyone, setup))]
    )
    notes = [*filter(None, [download.note]), *stage_file_notes(None)]
    if kept:
        notes.append(f"Rows kept from earlier runs: {len(kept)}.")
    if reused:
        notes.append(f"Grades taken from saved results: {reused}.")
    if options.json:
        print(json.dumps(whole | {"notes": notes}))
    else:
        print_class(make_console(), grades, setup, folder.path, notes, aside)
    return 0


def _grade(
    waiting: dict[str, Submission], folder: ResultsFolder, setup: Setup, jobs: int
) -> dict[str, tuple[Grade, str]]:
    """For each piece of work, its grade and feedback. Each is saved as soon as it is known."""
    console, done = make_console(stderr=True), {}
    try:
        with grading_bar(console) as bar, closing(examine_all(waiting, setup, jobs)) as results:
            task = bar.add_task("", total=len(waiting))
            for work, result in results:
                grade = replace(grade_of(result, setup.settings.rubric), work=work)
                done[work] = grade, feedback_text(result, grade, setup.settings.rubric)
                if grade.status != "error":  # the next run tries those again
                    folder.save(setup.digest + work, *done[work])
                bar.advance(task)
    except KeyboardInterrupt:
        console.print(f"{len(done)} of {len(waiting)} are saved. The same command carries on.")
        raise
    return done


def _rows(submissions: list[Submission], grades: list[Grade], earlier: list[Grade]) -> list[Grade]:
    """A row for each person, so one for each member of a group."""
    people = {tuple(person) for submission in submissions for person in submission.people}
    shapes = [
        (one.people[0].name, grade.shapes) for one, grade in zip(submissions, grades, strict=True)
    ]
    shapes += [(old.student, old.shapes) for old in earlier if (old.student, old.id) not in people]
    rows = []
    for submission, grade, alike in zip(submissions, grades, likeness_flags(shapes), strict=False):
        unread = ["a file was not read"] if submission.unread else []
        flags = [*submission.flags, *unread, *grade.flags, *alike]
        for name, id in submission.people:
            rows.append(
                replace(grade, student=name, id=id, flags=flags, unread=[*submission.unread])
            )
    return rows


def _kept(grade: Grade, setup: Setup) -> Grade:
    points = {rule["id"]: rule["max_points"] for rule in grade.rules}
    differs = points and (points, grade.seed) != (setup.settings.rubric.points, setup.seed)
    flag = "graded with another seed or other points"
    others = [other for other in grade.flags if other != flag]
    return replace(grade, flags=[*others, flag] if differs else others)
