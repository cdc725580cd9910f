"""`check` on a class: submissions become reports, reports grades, and grades files."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from forest_kata.cli.hand_back import feedback_to_upload, fill_in, sheet_for
from forest_kata.course.paths import require_solutions
from forest_kata.errors import KataError
from forest_kata.grading.adjustments import person_with, read_overrides
from forest_kata.grading.batch import examine_all
from forest_kata.grading.folder import (
    FEEDBACK_ZIP,
    FILLED_SHEET,
    GRADEBOOK,
    JSON,
    ResultsFolder,
    choose_folder,
    work_digest,
)
from forest_kata.grading.grade import Grade, grade_of
from forest_kata.grading.intake.layouts import Download
from forest_kata.grading.intake.submissions import Submission
from forest_kata.grading.rows import class_rows
from forest_kata.grading.settings import find_settings
from forest_kata.grading.setup import Setup
from forest_kata.runner.client import core_count
from forest_kata.runner.selftest import choose_sandbox
from forest_kata.ui.classroom import grading_bar, print_class, print_files
from forest_kata.ui.console import make_console
from forest_kata.ui.feedback import feedback_file, feedback_text, without_heading
from forest_kata.ui.gradebook import class_json, gradebook
from forest_kata.ui.report import stage_file_notes


def check_class(download: Download, options: Namespace) -> int:
    require_solutions("grade a class")
    submissions = download.submissions
    if options.stage:
        raise KataError("--stage is for one solution. A class is graded on every stage.")
    if not any(submission.sources or submission.unread for submission in submissions):
        raise KataError(f"No Python file or notebook was found in {options.paths[0]}")
    folder = choose_folder(options.paths, options.out, submissions)
    sheet = sheet_for(folder, options)
    settings = find_settings(Path.cwd(), avoid=options.paths)
    people = [row.person for row in folder.earlier] + [p for one in submissions for p in one.people]
    overrides = read_overrides(folder.path, {*people}, settings.rubric.max_score)
    matches = {person_with(ours, {*people}, "--match").id: theirs for ours, theirs in options.match}
    private, megabytes = [*options.paths, folder.path], settings.limits.megabytes
    seed = folder.seed if options.seed is None else options.seed
    setup = Setup(settings, seed, choose_sandbox(private, megabytes, options.unconfined))

    works = [work_digest(submission) for submission in submissions]
    done = {work: saved for work in works if (saved := folder.recall(setup.digest + work))}
    reused = sum(len(s.people) for s, work in zip(submissions, works, strict=True) if work in done)
    if waiting := {w: s for w, s in zip(works, submissions, strict=True) if w not in done}:
        done |= _grade(waiting, folder, setup, options.jobs or core_count())
    new, kept = class_rows(submissions, [done[work][0] for work in works], folder, overrides, setup)
    everyone = sorted(new + kept, key=lambda row: (row.student.casefold(), row.id))

    feedback = {row.feedback: feedback_file(row, done[row.work][1]) for row in new}
    feedback |= _readjusted_feedback(kept, folder)
    files: dict[str, bytes | None] = {name: text.encode() for name, text in feedback.items()}
    feedback = {row.feedback: folder.feedback_of(row) for row in kept} | feedback
    whole = class_json(everyone, setup)
    # An outdated sheet must not stay where it could be uploaded.
    files |= {
        JSON: json.dumps(whole).encode(),
        GRADEBOOK: gradebook(everyone, setup),
        FILLED_SHEET: None,
    }
    to_settle: list[str] = []
    try:
        if sheet:
            files[FILLED_SHEET], to_settle = fill_in(sheet, everyone, feedback, matches, folder)
    finally:  # the class's results stand, even if the sheet turns out to be the wrong one
        files[FEEDBACK_ZIP], unreachable = feedback_to_upload(everyone, feedback, folder)
        aside, failed = folder.export(files)
    to_settle += unreachable

    notes = [*filter(None, [download.note]), *stage_file_notes(None)]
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


def _readjusted_feedback(kept: list[Grade], folder: ResultsFolder) -> dict[str, str]:
    """A row that was not graded again may still have gained or lost an override."""
    before = {row.person: row.adjustment for row in folder.earlier}
    return {
        row.feedback: feedback_file(row, without_heading(text))
        for row in kept
        if row.adjustment != before[row.person] and (text := folder.feedback_of(row))
    }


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
                done[work] = grade, feedback_text(result, setup.settings.rubric)
                if grade.status != "error":  # the next run tries those again
                    folder.save(setup.digest + work, *done[work])
                bar.advance(task)
    except KeyboardInterrupt:
        console.print(f"{len(done)} of {len(waiting)} are saved. The same command carries on.")
        raise
    return done
