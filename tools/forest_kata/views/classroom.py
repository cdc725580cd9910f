"""The instructor's screen: the class, what it found hard, and how it was graded."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rich.console import Console, Group, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from forest_kata.classroom.terms import Terms
from forest_kata.course.stages import CORE, STAGES
from forest_kata.learner.confinement.selftest import GUARDS
from forest_kata.views.class_files import FEEDBACK, GRADEBOOK, JSON
from forest_kata.views.class_records import Row, one_line
from forest_kata.views.console import bar, glyph, safe
from forest_kata.views.plain import short_path
from forest_kata.views.problem import labelled

MISTAKES_SHOWN = 8
_MARKS = {"passed": ("✓", "+", "green"), "failed": ("✗", "x", "red")}
_UNTRIED = ("·", ".", "dim")


def grading_bar(console: Console) -> Progress:
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = not console.is_terminal
    return Progress(*columns, console=console, transient=True, disable=hidden, refresh_per_second=4)


def print_class(
    console: Console, rows: list[Row], terms: Terms, out: Path, reused: int, kept: list[Path]
) -> None:
    for part in (
        _students(console, rows),
        *_findings(console, rows),
        _summary(rows, terms, reused),
    ):
        console.print(part)
        console.print()
    paths = {"Gradebook": out / GRADEBOOK, "Feedback": out / FEEDBACK, "JSON": out / JSON}
    for label, path in (*paths.items(), *(("Your edits", path) for path in kept)):
        console.print(Text(f"{label:<12}", "cyan") + safe(short_path(path), "bold"), soft_wrap=True)


def _students(console: Console, rows: list[Row]) -> Table:
    table = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="bold")
    table.add_column("Student", max_width=max(24, console.width // 4), overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Stages", no_wrap=True, min_width=len(CORE))
    table.add_column("First problem, and flags", overflow="fold")
    namesakes = Counter(row["student"] for row in rows)
    for row in rows:
        name = row["student"] + (f" ({row['id']})" if namesakes[row["student"]] > 1 else "")
        looks = (_MARKS.get(stage["status"], _UNTRIED) for stage in row["stages"][: len(CORE)])
        stages = Text.assemble(*((glyph(console, a, b), style) for a, b, style in looks))
        notes = [
            Text(one_line(row["note"] or "")),
            Text(one_line("; ".join(row["flags"])), "yellow"),
        ]
        score = Text("none", "bold red") if row["score"] is None else Text(f"{row['score']:g}")
        table.add_row(Text(one_line(name)), score, stages, Text("\n").join(filter(None, notes)))
    return table


def _findings(console: Console, rows: list[Row]) -> Iterator[RenderableType]:
    passes = Counter(s["id"] for row in rows for s in row["stages"] if s["status"] == "passed")
    rates = Table.grid(padding=(0, 2))
    for stage in STAGES.values():
        if passes[stage.id] or not stage.bonus:
            share = passes[stage.id] / len(rows)
            count = f"{share:>4.0%}  {passes[stage.id]} of {len(rows)}"
            rates.add_row(f"{stage.number} {stage.id}", bar(console, share, 30), count)
    yield Group(Text("Passed each stage", "bold"), rates)
    if common := Counter(name for row in rows for name in row["mistakes"]):
        lines = (Text(f"{n:>4}  {name}") for name, n in common.most_common(MISTAKES_SHOWN))
        yield Group(Text("Most common mistakes, by number of students", "bold"), *lines)


def _summary(rows: list[Row], terms: Terms, reused: int) -> RenderableType:
    scores = [row["score"] for row in rows if row["score"] is not None]
    guards, limits = terms.guards, terms.settings.limits
    graded = f"{len(rows)} student{'s' * (len(rows) != 1)}, with seed {terms.seed}"
    graded += f"; median {median(scores):g} of {terms.settings.max_score:g}" if scores else ""
    graded += f"; {reused} from saved results" if reused else ""
    unscored = len(rows) - len(scores)
    stopped = ", ".join(GUARDS[guard] for guard in guards.in_force)
    return labelled(
        ("Graded", graded),
        ("No score", f"{unscored}: the table and the gradebook say why" if unscored else ""),
        ("Confined", f"by {guards.mechanism}, from {stopped}" if stopped else ""),
        ("NOT stopped", ", ".join(GUARDS[guard] for guard in guards.missing)),
        (
            "Limits",
            f"{limits.seconds:g} s a small call, {limits.total_seconds:g} s a student, "
            f"{limits.megabytes} MB",
        ),
    )
