"""`quiz`: predict first, then see it measured."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console

from forest_kata.cli.growing import growing, stage_to_pass
from forest_kata.cli.target import own_target
from forest_kata.cli.workers import workers
from forest_kata.course.paths import find_workspace, require_solutions
from forest_kata.course.quiz import QUESTIONS, Option, Question, answers, record, unanswered
from forest_kata.course.stages import Stage
from forest_kata.errors import KataError
from forest_kata.lab.demonstrations import DEMONSTRATIONS, Measurement
from forest_kata.runner.client import core_count
from forest_kata.ui import quiz as view
from forest_kata.ui.console import make_console, safe


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("question", nargs="?", help="default: the next one")
    add("--list", action="store_true", help="show the questions, and how you answered")


def run(options: Namespace) -> int:
    console, workspace = make_console(), find_workspace()
    question = _named(options.question) if options.question else _next(workspace)
    if question is None or options.list:
        view.print_questions(console, answers(workspace))
    else:
        view.print_question(console, question)
        if (chosen := _ask(console, question)) is None:
            console.print("\nNo answer was given, so the question stays open.")
            return 0
        view.print_measurement(console, *_measure(question))
        view.print_verdict(console, question, chosen)
        record(workspace, question, chosen.right)
    view.print_next(console, _next(workspace))
    return 0


def _named(name: str) -> Question:
    numbered = {str(number): each for number, each in enumerate(QUESTIONS.values(), start=1)}
    if question := (QUESTIONS | numbered).get(name.lower()):
        return question
    raise KataError(f"There is no question {name!r}. The questions are {', '.join(QUESTIONS)}.")


def _next(workspace: Path) -> Question | None:
    return next(iter(unanswered(workspace)), None)


def _ask(console: Console, question: Question) -> Option | None:
    """Ask until there is an answer, or no more input."""
    while True:
        console.print(view.answer_prompt(question), end="")
        typed = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
        if not typed:
            return None
        if not sys.stdin.isatty():
            console.print(safe(typed.strip()))
        if chosen := question.understand(typed):
            return chosen
        console.print("Type one of the letters." if question.lettered else "Type a number.")


def _measure(question: Question) -> tuple[Measurement, Stage | None]:
    """With the reference if the learner's code still has a stage to pass, which is returned."""
    target = own_target()
    with workers(core_count()) as started:
        if unpassed := stage_to_pass(target, started):
            require_solutions(f"measure this until you have passed stage {unpassed.number}")
            target = own_target(solutions=True)
            for worker in started:
                worker.restart()  # the unfinished code may have left anything behind
        with growing(target.solution, started) as grower:
            return DEMONSTRATIONS[question.id](grower), unpassed
