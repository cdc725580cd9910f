"""`check` on one solution."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from forest_kata.checking.check import check, check_for_grading
from forest_kata.checking.report import Report
from forest_kata.cli.workers import CHECK_WORKERS, workers
from forest_kata.course.paths import IS_HANDOUT
from forest_kata.grading.marks import Rubric
from forest_kata.grading.settings import find_settings
from forest_kata.grading.summary import summary_of
from forest_kata.runner.client import Worker
from forest_kata.ui.console import make_console, safe
from forest_kata.ui.mark import mark_sum
from forest_kata.ui.progress import progress_bar
from forest_kata.ui.report import print_report
from forest_kata.ui.target import Target


def check_one(target: Target, options: Namespace, note: str = "") -> int:
    rubric = find_settings(Path.cwd(), avoid=target.paths).rubric
    reports: list[Report] = []
    try:
        with checking(target) as started:
            reports += check(target.solution, started, options.seed or 0, options.stage)
            marked = (
                _as_graded(reports[-1], started, rubric)
                if IS_HANDOUT and not options.stage
                else None
            )
    except KeyboardInterrupt:
        if reports and not options.json:
            print_report(make_console(), reports[-1], target)
        raise
    report = reports[-1]
    if options.json:
        notes = [*filter(None, [note]), *target.notes(report)]
        mark = {"score": rubric.score(marked.bugs), "max_score": rubric.max_score} if marked else {}
        print(json.dumps({**summary_of(report, report.bugs_due, rubric), **mark, "notes": notes}))
    else:
        remarks: list[RenderableType] = [safe(note, "yellow")] if note else []
        if marked:
            remarks.append(Group(Text("The mark for this work", "bold"), mark_sum(marked, rubric)))
        print_report(make_console(), report, target, remarks)
    passed = report[options.stage].status == "passed" if options.stage else report.complete
    return 0 if passed else 1


@contextmanager
def checking(target: Target) -> Iterator[list[Worker]]:
    """The workers for one check, and a sign that it is under way."""
    with workers(CHECK_WORKERS, target.paths, target.unconfined) as ours, progress_bar("Checking"):
        yield ours


def report_on(target: Target) -> Report:
    with checking(target) as started:
        *_, report = check(target.solution, started)
    return report


def _as_graded(report: Report, started: list[Worker], rubric: Rubric) -> Report:
    """A grader also runs the stages that are still locked."""
    for worker in started:
        worker.restart()
    return check_for_grading(report.solution, started, report.seed, rubric.points)
