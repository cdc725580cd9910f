"""`check` on a class: submissions become reports, reports grades, and grades files."""

import json
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from forest_kata.checking.notes import stage_file_notes
from forest_kata.cli.hand_back import Files, add_uploads
from forest_kata.course.paths import require_solutions
from forest_kata.errors import KataError
from forest_kata.grading.adjustments import lateness_notes, person_with, read_overrides
from forest_kata.grading.batch import examine_all
from forest_kata.grading.folder import GRADEBOOK, JSON, Graded, ResultsFolder
from forest_kata.grading.grade import Grade, grade_of
from forest_kata.grading.intake.layouts import Download
from forest_kata.grading.intake.submissions import Submission
from forest_kata.grading.rows import class_rows, has_surprising_marks
from forest_kata.grading.settings import find_settings
from forest_kata.grading.setup import Setup
from forest_kata.grading.upload.matching import merged_matches
from forest_kata.grading.upload.record import SheetRecord
from forest_kata.grading.upload.sheets import read_sheet
from forest_kata.grading.which_folder import choose_folder
from forest_kata.runner.client import core_count
from forest_kata.runner.selftest import choose_sandbox
from forest_kata.ui.classroom import print_class, print_files
from forest_kata.ui.console import make_console
from forest_kata.ui.feedback import feedback_file, feedback_text, without_heading
from forest_kata.ui.gradebook import class_json, gradebook
from forest_kata.ui.progress import progress_bar
from forest_kata.wording import plural


def check_class(download: Download, options: Namespace) -> int:
    # First all that can be refused, so that a slip costs no time and changes no file.
    require_solutions("grade a class")
    submissions = download.submissions
    if options.stage:
        raise KataError("--stage is for one solution. A class is graded on every stage.")
    if not any(submission.sources or submission.unread for submission in submissions):
        raise KataError(f"No Python file or notebook was found in {options.paths[0]}")
    folder = choose_folder(options.paths, options.out, submissions)
    folder.refuse_if_rows_are_lost()
    folder.follow_renames(submissions)
    settings, record = find_settings(Path.cwd(), avoid=options.paths), SheetRecord(folder)
    people = {row.person for row in folder.earlier} | {p for s in submissions for p in s.people}
    overrides = read_overrides(folder.path, people, settings.rubric.max_score)
    sheet = None
    if options.gradebook:
        sheet = read_sheet(options.gradebook, options.column or record.column, options.out_of)
        given = {person_with(ours, people, "--match").id: theirs for ours, theirs in options.match}
        record.matches = merged_matches(record.matches, given, sheet, folder.earlier)
    private, megabytes = [*options.paths, folder.path], settings.limits.megabytes
    folder.open_for(options.paths)  # now, since only a folder that exists can be hidden
    seed = folder.seed if options.seed is None else options.seed
    setup = Setup(settings, seed, choose_sandbox(private, megabytes, options.unconfined))

    works = [submission.digest for submission in submissions]  # equal work is graded once
    done = {work: saved for work in works if (saved := folder.recall(setup.digest + work))}
    reused = sum(len(s.people) for s, work in zip(submissions, works, strict=True) if work in done)
    if waiting := {w: s for w, s in zip(works, submissions, strict=True) if w not in done}:
        done |= _grade(waiting, folder, setup, options.jobs or core_count())
    grades = [done[work].grade for work in works]
    new, kept = class_rows(submissions, grades, folder, overrides, setup)
    everyone = sorted(new + kept, key=lambda row: (row.student.casefold(), row.id))

    whole = class_json(everyone, setup)
    feedback, files = _feedback(new, kept, done, folder)
    files |= {JSON: json.dumps(whole).encode(), GRADEBOOK: gradebook(everyone, setup)}
    notes = [
        *filter(None, [download.note]),
        *stage_file_notes(None),
        *lateness_notes(new, settings),
    ]
    if has_surprising_marks(new, folder.earlier) and (folder.path / GRADEBOOK).is_file():
        name = folder.unused_name(GRADEBOOK, ".before")
        files = {name: (folder.path / GRADEBOOK).read_bytes(), **files}  # so it is saved first
        notes.append(
            f"Marks have fallen, or changed for the same work. The old ones are in {name}."
        )
    try:
        to_settle = add_uploads(files, everyone, feedback, sheet, record, folder)
    finally:  # the class's results stand, even if the sheet turns out to be the wrong one
        aside, failed = folder.export(files)

    if kept:
        notes.append(f"Rows kept from earlier runs: {len(kept)}.")
    if reused:
        notes.append(f"Grades taken from saved results: {reused}.")
    if options.json:
        print(json.dumps(whole | {"notes": notes + to_settle}))
    else:
        print_class(console := make_console(), new, setup, notes)
        print_files(console, folder.path, aside, to_settle)
    if failed:
        advice = "If a file is open in Excel, close it. Then run the same command again."
        raise KataError("\n".join([*failed, f"The grades are saved. {advice}"]))
    return 0


def _grade(
    waiting: dict[str, Submission], folder: ResultsFolder, setup: Setup, jobs: int
) -> dict[str, Graded]:
    """For each piece of work, its grade and feedback. Each is saved as soon as it is known."""
    done: dict[str, Graded] = {}
    task = f"Grading {plural(len(waiting), 'hand-in')}"
    proven = {"setup": setup.digest}
    results = examine_all(waiting, setup, jobs, is_proven=folder.read("proven") == proven)
    try:
        with progress_bar() as progress, closing(results):
            progress(task, 0)
            for work, result in results:
                grade = replace(grade_of(result, setup.settings.rubric), work=work)
                done[work] = Graded(grade, feedback_text(result, setup.settings.rubric))
                if grade.status != "error":  # the next run tries those again
                    folder.save(setup.digest + work, done[work])
                progress(task, len(done) / len(waiting))
    except KeyboardInterrupt:
        print(
            f"{len(done)} of {len(waiting)} are saved. The same command carries on.",
            file=sys.stderr,
        )
        raise
    folder.store("proven", proven)
    return done


def _feedback(
    new: list[Grade], kept: list[Grade], done: dict[str, Graded], folder: ResultsFolder
) -> tuple[dict[str, str], Files]:
    """Everybody's text, and the files that have to be written."""
    fresh = {row.feedback: feedback_file(row, done[row.work].feedback) for row in new}
    staying = {row.feedback: folder.feedback_of(row) for row in kept}
    staying |= folder.edited_feedback(fresh)
    before = {row.person: row.adjustment for row in folder.earlier}
    for row in kept:
        if row.adjustment != before[row.person] and staying[row.feedback]:
            fresh[row.feedback] = feedback_file(row, without_heading(staying.pop(row.feedback)))
    return fresh | staying, {name: t.encode() for name, t in fresh.items() if name not in staying}
