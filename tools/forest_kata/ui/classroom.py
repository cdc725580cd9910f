"""The instructor's screen: the class, what it found hard, and how it was graded."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rich.console import Console, Group, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from forest_kata.course.paths import short_path
from forest_kata.course.stages import CORE, STAGES
from forest_kata.grading.folder import FEEDBACK, GRADEBOOK, JSON
from forest_kata.grading.grade import Grade
from forest_kata.grading.setup import Setup
from forest_kata.runner.sandbox import GUARDS
from forest_kata.ui.console import bar, glyph, safe
from forest_kata.ui.plain import one_line
from forest_kata.ui.problem import labelled

MISTAKES_SHOWN = 8
_MARKS = {"passed": ("✓", "+", "green"), "failed": ("✗", "x", "red")}
_UNTRIED = ("·", ".", "dim")


def grading_bar(console: Console) -> Progress:
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = not console.is_terminal
    return Progress(*columns, console=console, transient=True, disable=hidden, refresh_per_second=4)


def print_class(
    console: Console,
    rows: list[Grade],
    setup: Setup,
    out: Path,
    notes: list[str],
    aside: list[Path],
) -> None:
    for part in (
        _students(console, rows),
        *_findings(console, rows),
        _summary(rows, setup, notes),
    ):
        console.print(part)
        console.print()
    paths = {"Gradebook": out / GRADEBOOK, "Feedback": out / FEEDBACK, "JSON": out / JSON}
    for label, path in (*paths.items(), *(("Your edits", path) for path in aside)):
        console.print(Text(f"{label:<12}", "cyan") + safe(short_path(path), "bold"), soft_wrap=True)


def _students(console: Console, rows: list[Grade]) -> Table:
    table = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="bold")
    table.add_column("Student", max_width=max(24, console.width // 4), overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Stages", no_wrap=True, min_width=len(CORE))
    table.add_column("First problem, and flags", overflow="fold")
    namesakes = Counter(row.student for row in rows)
    for row in rows:
        name = row.student + (f" ({row.id})" if namesakes[row.student] > 1 else "")
        looks = (_MARKS.get(stage["status"], _UNTRIED) for stage in row.stages[: len(CORE)])
        stages = Text.assemble(*((glyph(console, a, b), style) for a, b, style in looks))
        notes = [
            Text(one_line(row.note or "")),
            Text(
                one_line("; ".join(dict.fromkeys(row.flags + row.review * bool(row.rules)))),
                "yellow",
            ),
        ]
        score = Text("none", "bold red") if row.score is None else Text(f"{row.score:g}")
        table.add_row(Text(one_line(name)), score, stages, Text("\n").join(filter(None, notes)))
    return table


def _findings(console: Console, rows: list[Grade]) -> Iterator[RenderableType]:
    passes = Counter(s["id"] for row in rows for s in row.stages if s["status"] == "passed")
    rates = Table.grid(padding=(0, 2))
    for stage in STAGES.values():
        if passes[stage.id] or not stage.bonus:
            share = passes[stage.id] / len(rows)
            count = f"{share:>4.0%}  {passes[stage.id]} of {len(rows)}"
            rates.add_row(f"{stage.number} {stage.id}", bar(console, share, 30), count)
    yield Group(Text("Passed each stage", "bold"), rates)
    if common := Counter(name for row in rows for name in row.mistakes):
        lines = (Text(f"{n:>4}  {name}") for name, n in common.most_common(MISTAKES_SHOWN))
        yield Group(Text("Most common mistakes, by number of students", "bold"), *lines)


def _summary(rows: list[Grade], setup: Setup, notes: list[str]) -> RenderableType:
    scores = [row.score for row in rows if row.score is not None]
    sandbox, limits = setup.sandbox, setup.settings.limits
    graded = f"{len(rows)} student{'s' * (len(rows) != 1)}, with seed {setup.seed}"
    graded += (
        f"; median {median(scores):g} of {setup.settings.rubric.max_score:g}" if scores else ""
    )
    unscored = len(rows) - len(scores)
    to_review = sum(bool(row.review) for row in rows)
    stopped = ", ".join(GUARDS[guard] for guard in sandbox.in_force)
    return labelled(
        ("Graded", graded),
        ("No score", f"{unscored}: the table and the gradebook say why" if unscored else ""),
        ("To review", f"{to_review}: see the gradebook's review column" if to_review else ""),
        *(("Note", note) for note in notes),
        ("Confined", f"by {sandbox.mechanism}, from {stopped}" if stopped else ""),
        ("NOT stopped", ", ".join(GUARDS[guard] for guard in sandbox.not_in_force)),
        (
            "Limits",
            f"{limits.seconds:g} s a small call, {limits.total_seconds:g} s a student, "
            f"{limits.megabytes} MB",
        ),
    )
