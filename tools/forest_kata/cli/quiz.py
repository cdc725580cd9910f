"""`quiz`: predict first, then see it measured."""

import sys
from argparse import Namespace
from pathlib import Path

from rich.console import Console

from forest_kata.cli.growing import growing, stage_to_pass
from forest_kata.cli.processes import processes_for
from forest_kata.course.quiz import QUESTIONS, Option, Question, answers, record, unanswered
from forest_kata.course.stages import Stage
from forest_kata.errors import KataError
from forest_kata.lab.demonstrations import DEMONSTRATIONS, Measurement
from forest_kata.learner.learner import core_count
from forest_kata.learner.target import Target, find_target
from forest_kata.views import quiz as view
from forest_kata.views.console import make_console, safe


def run(options: Namespace) -> int:
    console, target = make_console(), find_target()
    question = _named(options.question) if options.question else _next(target.workspace)
    if question is None or options.list:
        view.print_questions(console, answers(target.workspace))
    else:
        view.print_question(console, question)
        if (chosen := _ask(console, question)) is None:
            console.print("\nNo answer was given, so the question stays open.")
            return 0
        view.print_measurement(console, *_measure(question, target))
        view.print_verdict(console, question, chosen)
        if target.workspace:
            record(target.workspace, question, chosen.right)
    view.print_next(console, _next(target.workspace))
    return 0


def _named(name: str) -> Question:
    numbered = {str(number): each for number, each in enumerate(QUESTIONS.values(), start=1)}
    if question := (QUESTIONS | numbered).get(name.lower()):
        return question
    raise KataError(f"There is no question {name!r}. The questions are {', '.join(QUESTIONS)}.")


def _next(workspace: Path | None) -> Question | None:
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


def _measure(question: Question, target: Target) -> tuple[Measurement, Stage | None]:
    """With the reference if the learner's code still has a stage to pass, which is returned."""
    with processes_for(target, core_count()) as processes:
        if unpassed := stage_to_pass(target.solution, processes):
            target = find_target(solutions=True)
            for process in processes:
                process.restart()  # the unfinished code may have left anything behind
        with growing(target.solution, processes) as grower:
            return DEMONSTRATIONS[question.id](grower), unpassed
