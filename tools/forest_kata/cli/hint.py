"""`hint`: the next step for the current problem."""

from argparse import Namespace


def run(options: Namespace) -> int:
    from forest_kata.cli.target import own_report
    from forest_kata.course.paths import IS_HANDOUT, find_workspace
    from forest_kata.ui import commands
    from forest_kata.ui.console import make_console
    from forest_kata.ui.hints import next_hints, problem_summary
    from forest_kata.ui.plain import say

    if (bug := own_report().next_bug) is None:
        say(f"Every stage passes, so there is nothing to hint at. Next: {commands.kit('quiz')}")
        return 0
    hints, has_more = next_hints(find_workspace(), bug)
    make_console().print(problem_summary(bug), *hints, sep="\n\n", end="\n\n")
    if has_more:
        say(f"For more: {commands.kit('hint')}")
    elif not IS_HANDOUT:
        say(f"Still stuck? {commands.kit('solution', bug.function)}")
    return 0
