"""The quiz's screens."""

from collections.abc import Mapping

from rich.console import Console
from rich.table import Table
from rich.text import Text

from forest_kata.course.quiz import QUESTIONS, Option, Question
from forest_kata.course.stages import Stage
from forest_kata.lab.demonstrations import Measurement
from forest_kata.ui import commands
from forest_kata.ui.console import safe, step_line
from forest_kata.ui.forest import percent


def print_question(console: Console, question: Question) -> None:
    number = list(QUESTIONS).index(question.id) + 1
    console.print(f"Question {number} of {len(QUESTIONS)}: {question.title}", style="bold")
    console.print(question.prompt, end="\n\n")
    if question.lettered:
        options = Table.grid(padding=(0, 1))
        for letter, option in question.lettered.items():
            options.add_row(Text(f"  {letter})", "cyan"), option.text)
        console.print(options, "")


def answer_prompt(question: Question) -> Text:
    form = ", ".join(question.lettered) or "a number, such as 0.9 or 9/10"
    return Text(f"Your prediction ({form}): ", "bold")


def print_measurement(console: Console, measured: Measurement, unpassed: Stage | None) -> None:
    heading = "Measured with your code"
    if unpassed:
        heading = f"Measured with the reference, until you pass stage {unpassed.number}"
    console.print(f"\n{heading}", style="bold")
    console.print(measured.caption)
    first, *headers = measured.headers
    table = Table(first, box=None, padding=(0, 3, 0, 0), pad_edge=False, header_style="cyan")
    for header in headers:
        table.add_column(header, justify="right")
    for label, values in measured.rows.items():
        table.add_row(label, *map(_cell, headers, values))
    console.print(table)


def _cell(header: str, value: float | None) -> str:
    return (
        percent(value) if value is None or header.endswith(("error", "share")) else f"{value:.3f}"
    )


def print_verdict(console: Console, question: Question, chosen: Option) -> None:
    console.print()
    if not chosen.right:
        console.print(Text.assemble(("Not quite. ", "bold yellow"), safe(chosen.why)), end="\n\n")
    lead = "Right." if chosen.right else f"The answer: {question.answer.text.rstrip('.')}."
    console.print(Text.assemble((lead, "bold green"), " ", question.answer.why))


def print_questions(console: Console, answers: Mapping[str, bool]) -> None:
    table = Table.grid(padding=(0, 3))
    for question in QUESTIONS.values():
        status = Text("not answered", "dim")
        if question.id in answers:
            status = Text("right", "green") if answers[question.id] else Text("wrong", "yellow")
        table.add_row(Text(question.id, "cyan"), question.title, status)
    console.print(table)


def print_next(console: Console, question: Question | None) -> None:
    console.print()
    if question is None:
        console.print("You have answered every question. Name one to try it again.")
    else:
        console.print(step_line("Next", commands.kit("quiz", question.id)), soft_wrap=True)
