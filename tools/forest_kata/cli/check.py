"""`check`: one verdict."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

from forest_kata.cli.processes import processes_for
from forest_kata.cli.verdict import verdict
from forest_kata.learner.learner import core_count
from forest_kata.learner.target import Target, find_target

if TYPE_CHECKING:
    from forest_kata.judge.results import Report


def run(options: Namespace) -> int:
    target = find_target(options.paths[0] if options.paths else None, options.solutions)
    so_far: list[Report] = []
    try:
        with processes_for(target, min(2, core_count()), options.unconfined) as processes:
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
