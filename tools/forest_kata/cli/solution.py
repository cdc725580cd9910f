"""`solution`: show the reference, once it has been earned or asked for twice."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from rich.syntax import Syntax

from forest_kata.cli.options import exercise_name
from forest_kata.course.paths import require_solutions
from forest_kata.course.stages import CORE, EXERCISE_OF, STAGES
from forest_kata.course.stubs import solution_text
from forest_kata.ui import commands
from forest_kata.ui.console import make_console
from forest_kata.ui.lines import say

if TYPE_CHECKING:
    from forest_kata.checking.report import Report


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("name", nargs="?", type=exercise_name, metavar="NAME", help="default: the one in hand")
    add("--yes", action="store_true", help="show it even if you have not finished it")


def run(options: Namespace) -> int:
    require_solutions("show one")
    exercises = [options.name]
    if not (options.name and options.yes):
        from forest_kata.cli.check_one import report_on
        from forest_kata.cli.target import own_target

        report = report_on(own_target())
        exercises = exercises if options.name else _at_hand(report)
        stages = [stage for stage in STAGES.values() if stage.exercise in exercises]
        ahead = [stage.id for stage in stages if report[stage.id].status != "passed"]
        if ahead and not options.yes and not _confirmed(exercises[0], ahead):
            say(f"Not shown. For a nudge instead: {commands.kit('hint')}")
            return 1
    console = make_console()
    for exercise in exercises:
        code = Syntax("", "python", theme="ansi_dark").highlight(solution_text(exercise))
        console.print(f"# The reference for kata/{exercise}.py", style="bold")
        console.print(code, soft_wrap=True)
    return 0


def _at_hand(report: "Report") -> list[str]:
    """The exercise being worked on, or else the one that was just finished."""
    if report.problem is None:
        return list(dict.fromkeys(stage.exercise for stage in CORE))
    stage = STAGES[report.problem.stage]
    if report.problem.failure.not_started and not stage.bonus and stage.number > 1:
        return [CORE[stage.number - 2].exercise]
    return [EXERCISE_OF[report.problem.function]]


def _confirmed(exercise: str, ahead: list[str]) -> bool:
    say(f"The reference {exercise}.py gives away stages you have not passed: {', '.join(ahead)}.")
    try:
        return input("Show it anyway? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        say("")
        return False
