"""`hint`: the next step for the current problem."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.cli.options import add_path
from forest_kata.course.stages import STAGES


def add_options(command: ArgumentParser) -> None:
    add_path(command)
    command.add_argument("--stage", choices=STAGES, metavar="ID", help="default: the current one")


def run(options: Namespace) -> int:
    from forest_kata.checking.check import check
    from forest_kata.cli.check_one import checking
    from forest_kata.cli.target import one_target
    from forest_kata.course.paths import IS_HANDOUT
    from forest_kata.ui import commands
    from forest_kata.ui.console import make_console
    from forest_kata.ui.hints import next_hints, problem_summary
    from forest_kata.ui.lines import say

    target = one_target(options.path, options.unconfined)
    with checking(target) as started:
        for report in check(target.solution, started, only=options.stage):
            if (bug := report.next_bug) in report.bugs:
                break  # a hint needs none of the bugs behind this one
    if bug is None:
        say(f"It all passes, so there is nothing to hint at. Next: {commands.kit('quiz')}")
        return 0
    hints, has_more = next_hints(target.workspace or Path.cwd(), bug)
    make_console().print(problem_summary(bug), *hints, sep="\n\n", end="\n\n")
    if has_more:
        stage = ["--stage", options.stage] if options.stage else []
        say(f"For more: {commands.kit('hint', *target.arguments, *stage)}")
    elif not IS_HANDOUT:
        say(f"Still stuck? {commands.kit('solution', bug.function)}")
    return 0
