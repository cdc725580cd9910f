"""`check`: one verdict, or a row for each student of a class."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

from forest_kata.cli.processes import processes_for
from forest_kata.cli.subject import find_subject
from forest_kata.cli.verdict import verdict
from forest_kata.learner.learner import CHECK_PROCESSES
from forest_kata.learner.target import Target

if TYPE_CHECKING:
    from forest_kata.judge.results import Report


def run(options: Namespace) -> int:
    subject = find_subject(options.paths, options, as_class=options.out is not None)
    if isinstance(subject, Target):
        return _check_one(subject, options)
    from forest_kata.cli.grade_class import grade_class

    return grade_class(subject, options)


def _check_one(target: Target, options: Namespace) -> int:
    so_far: list[Report] = []
    try:
        with processes_for(target, CHECK_PROCESSES, options.unconfined) as processes:
            report = verdict(target.solution, processes, options.seed, options.stage, so_far.append)
    except KeyboardInterrupt:
        if so_far and not options.json:
            _print(so_far[-1], target, as_json=False)
        raise
    _print(report, target, options.json)
    passed = report[options.stage].status == "passed" if options.stage else report.complete
    return 0 if passed else 1


def _print(report: "Report", target: Target, as_json: bool) -> None:
    if as_json:
        from forest_kata.views.json_report import report_json

        print(json.dumps(report_json(report)))
    else:
        from forest_kata.views.console import make_console
        from forest_kata.views.report import print_report

        print_report(make_console(), report, target)
