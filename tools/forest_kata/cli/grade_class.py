"""`check` on a class: grade what is new, then write the gradebook and show the class."""

import json
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from forest_kata.classroom.batch import grade_all
from forest_kata.classroom.folder import Record, ResultsFolder, choose_folder
from forest_kata.classroom.submissions import Submission, Work
from forest_kata.classroom.terms import Terms, agree_terms
from forest_kata.errors import KataError
from forest_kata.learner.learner import core_count
from forest_kata.views.class_files import class_files
from forest_kata.views.class_records import class_json, class_rows, record_of
from forest_kata.views.classroom import grading_bar, print_class
from forest_kata.views.console import make_console


def grade_class(submissions: Sequence[Submission], options: Namespace) -> int:
    if options.stage:
        raise KataError("--stage is for one solution. A class is graded on every stage.")
    if not any(submission.work.files or submission.work.troubles for submission in submissions):
        raise KataError(f"No Python file or notebook was found in {options.paths[0]}")
    out = choose_folder(options.paths, options.out)
    terms = agree_terms(Path.cwd(), [*options.paths, out], options.seed, options.unconfined)
    folder = ResultsFolder(out, terms.digest)
    works = list(dict.fromkeys(submission.work for submission in submissions))
    records = {work: record for work in works if (record := folder.recall(work))}
    reused = sum(len(one.people) for one in submissions if one.work in records)
    if len(records) < len(works):
        _grade_the_rest(works, records, folder, terms, options.jobs or core_count())
    rows = class_rows(submissions, records, terms)
    kept = folder.export(class_files(rows, terms))
    everyone = [row for row, _ in rows]
    if options.json:
        print(json.dumps(class_json(everyone, terms)))
    else:
        print_class(make_console(), everyone, terms, out, reused, kept)
    return 0


def _grade_the_rest(
    works: list[Work], records: dict[Work, Record], folder: ResultsFolder, terms: Terms, jobs: int
) -> None:
    console = make_console(stderr=True)
    grades = grade_all((work for work in works if work not in records), terms, jobs)
    try:
        with grading_bar(console) as progress, closing(grades):
            task = progress.add_task("", total=len(works), completed=len(records))
            for work, result in grades:
                records[work] = record_of(result)
                if records[work]["row"]["status"] != "error":  # the next run tries those again
                    folder.save(work, records[work])
                progress.advance(task)
    except KeyboardInterrupt:
        console.print(f"{len(records)} of {len(works)} are saved. The same command carries on.")
        raise
