"""`check` on a class: submissions become reports, reports grades, and grades files."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from forest_kata.checking.notes import stage_file_notes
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
from forest_kata.grading.upload.feedback_zip import feedback_zip
from forest_kata.grading.upload.filling import filled, marks_for
from forest_kata.grading.upload.matching import match, with_new
from forest_kata.grading.upload.record import SheetRecord
from forest_kata.grading.upload.sheets import Sheet, read_sheet
from forest_kata.runner.client import core_count
from forest_kata.runner.selftest import choose_sandbox
from forest_kata.ui.classroom import grading_bar, print_class, print_files
from forest_kata.ui.console import make_console
from forest_kata.ui.feedback import feedback_file, feedback_text, without_heading
from forest_kata.ui.gradebook import class_json, gradebook
from forest_kata.ui.upload import sheet_remarks, zip_remarks

Files = dict[str, bytes | None]


def check_class(download: Download, options: Namespace) -> int:
    # First all that can be refused, so that a slip costs no time and changes no file.
    require_solutions("grade a class")
    submissions = download.submissions
    if options.stage:
        raise KataError("--stage is for one solution. A class is graded on every stage.")
    if not any(submission.sources or submission.unread for submission in submissions):
        raise KataError(f"No Python file or notebook was found in {options.paths[0]}")
    folder = choose_folder(options.paths, options.out, submissions)
    folder.follow_renames(submissions)
    settings, record = find_settings(Path.cwd(), avoid=options.paths), SheetRecord(folder)
    people = {row.person for row in folder.earlier} | {p for s in submissions for p in s.people}
    overrides = read_overrides(folder.path, people, settings.rubric.max_score)
    sheet = None
    if options.gradebook:
        sheet = read_sheet(options.gradebook, options.column or record.column, options.out_of)
        given = {person_with(ours, people, "--match").id: theirs for ours, theirs in options.match}
        record.matches = with_new(record.matches, given, sheet, folder.earlier)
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

    whole = class_json(everyone, setup)
    feedback, files = _feedback(new, kept, done, folder)
    files |= {JSON: json.dumps(whole).encode(), GRADEBOOK: gradebook(everyone, setup)}
    try:
        to_settle = _add_uploads(files, everyone, feedback, sheet, record)
    finally:  # the class's results stand, even if the sheet turns out to be the wrong one
        aside, failed = folder.export(files)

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


def _feedback(
    new: list[Grade], kept: list[Grade], done: dict[str, tuple[Grade, str]], folder: ResultsFolder
) -> tuple[dict[str, str], Files]:
    """Everybody's text, and the files that have to be written."""
    fresh = {row.feedback: feedback_file(row, done[row.work][1]) for row in new}
    staying = {row.feedback: folder.feedback_of(row) for row in kept} | folder.edited_feedback(
        fresh
    )
    before = {row.person: row.adjustment for row in folder.earlier}
    for row in kept:
        if row.adjustment != before[row.person] and staying[row.feedback]:
            fresh[row.feedback] = feedback_file(row, without_heading(staying.pop(row.feedback)))
    return fresh | staying, {name: t.encode() for name, t in fresh.items() if name not in staying}


def _add_uploads(
    files: Files,
    rows: list[Grade],
    feedback: dict[str, str],
    sheet: Sheet | None,
    record: SheetRecord,
) -> list[str]:
    """Returns what is left for a person to settle."""
    wanted = [row for row in rows if record.matches.get(row.id) != []]
    texts = {
        r.upload_as: feedback[r.feedback] for r in wanted if r.upload_as and feedback[r.feedback]
    }
    files[FEEDBACK_ZIP] = feedback_zip(texts) if texts else None
    files[FILLED_SHEET] = None  # an outdated one must not stay where it could be uploaded
    remarks: list[str] = []
    if sheet:
        matching = match(rows, sheet, record.matches)
        marks = marks_for(sheet, matching.grades)
        by_hand = record.changed_by_hand(sheet, marks)
        marks = {row: mark for row, mark in marks.items() if row not in by_hand}
        files[FILLED_SHEET] = filled(sheet, matching.grades, marks, feedback)
        remarks += sheet_remarks(sheet, matching, marks, by_hand)
        record.save()
    if texts:
        remarks += zip_remarks([row for row in wanted if row.upload_as not in texts])
    return remarks
