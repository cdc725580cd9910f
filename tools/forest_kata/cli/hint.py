"""`hint`: the next of three steps for the current problem."""

from argparse import Namespace

from forest_kata.cli.verdict import own_verdict
from forest_kata.course.hints import next_hints
from forest_kata.course.paths import find_workspace
from forest_kata.views import commands
from forest_kata.views.console import make_console
from forest_kata.views.plain import say


def run(options: Namespace) -> int:
    workspace = find_workspace()
    current = own_verdict(workspace).current
    if current is None or current.problem is None:
        say(f"Every stage passes, so there is nothing to hint at. Next: {commands.kit('quiz')}")
        return 0
    from forest_kata.views.hints import hint_parts, problem_summary

    hints = next_hints(workspace, current.problem.hint_topic)
    console = make_console()
    console.print(problem_summary(current.problem), *hint_parts(hints), sep="\n\n", end="\n\n")
    if len(hints) < 3:
        say(f"For more: {commands.kit('hint')}")
    else:
        say(f"Still stuck? {commands.kit('solution', current.problem.function)}")
    return 0
