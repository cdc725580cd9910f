"""`check` on one solution."""

import json
from argparse import Namespace
from pathlib import Path

from forest_kata.checking.check import check
from forest_kata.checking.report import Report
from forest_kata.cli.target import CHECK_WORKERS, workers
from forest_kata.grading.settings import find_settings
from forest_kata.grading.summary import summary_of
from forest_kata.ui.console import make_console
from forest_kata.ui.report import all_notes, print_report
from forest_kata.ui.target import Target


def check_one(target: Target, options: Namespace, note: str = "") -> int:
    reports: list[Report] = []
    try:
        with workers(CHECK_WORKERS, target.paths, options.unconfined) as started:
            reports += check(target.solution, started, options.seed, options.stage)
    except KeyboardInterrupt:
        if reports and not options.json:
            print_report(make_console(), reports[-1], target)
        raise
    report = reports[-1]
    if options.json:
        rubric = find_settings(Path.cwd(), avoid=target.paths).rubric
        notes = [*filter(None, [note]), *all_notes(report, target)]
        print(json.dumps({**summary_of(report, report.bugs_due, rubric), "notes": notes}))
    else:
        print_report(make_console(), report, target, note)
    passed = report[options.stage].status == "passed" if options.stage else report.complete
    return 0 if passed else 1
