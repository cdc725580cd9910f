"""The instructor's screen: the class, what it found hard, and how it was graded."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.course.paths import LESSON, short_path
from forest_kata.course.stages import CORE, STAGES
from forest_kata.grading.adjustments import OVERRIDES, describe
from forest_kata.grading.folder import FEEDBACK, FEEDBACK_ZIP, FILLED_SHEET, GRADEBOOK, JSON
from forest_kata.grading.grade import Grade
from forest_kata.grading.setup import Setup
from forest_kata.runner.sandbox import GUARDS
from forest_kata.ui.console import bar, glyph, print_paragraphs, safe
from forest_kata.ui.lines import one_line
from forest_kata.ui.problem import labelled
from forest_kata.wording import plural

MISTAKES_SHOWN = 10
_MARKS = {"passed": ("✓", "+", "green"), "failed": ("✗", "x", "red")}
_UNTRIED = ("·", ".", "dim")


def print_class(console: Console, rows: list[Grade], setup: Setup, notes: list[str]) -> None:
    parts = *_by_hand(rows), _students(console, rows), _pass_rates(console, rows)
    print_paragraphs(console, [*parts, *_to_reteach(rows), _summary(rows, setup, notes)])


def print_files(console: Console, out: Path, aside: list[Path], to_settle: list[str]) -> None:
    for paragraph in to_settle:
        console.print(safe(paragraph, "yellow"), soft_wrap=True, end="\n\n")
    files = [("Gradebook", GRADEBOOK), ("Feedback", FEEDBACK), ("JSON", JSON)]
    files += [("To upload", FILLED_SHEET), ("To upload", FEEDBACK_ZIP)]
    paths = [(label, out / name) for label, name in files if (out / name).exists()]
    for label, path in (*paths, *(("Your edits", path) for path in aside)):
        console.print(Text(f"{label:<12}", "cyan") + safe(short_path(path), "bold"), soft_wrap=True)


def _names(rows: list[Grade]) -> list[Text]:
    namesakes = Counter(row.student for row in rows)
    names = (f"{r.student} ({r.id})" if namesakes[r.student] > 1 else r.student for r in rows)
    return [Text(one_line(name)) for name in names]


def _score(row: Grade) -> Text:
    return Text("none", "bold red") if row.score is None else Text(f"{row.score:g}")


def _by_hand(rows: list[Grade]) -> Iterator[RenderableType]:
    table = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="dim")
    for header in ("Student", "Id", "Score", "Why"):
        table.add_column(header, overflow="fold", justify="right" if header == "Score" else "left")
    for row in rows:
        if row.review:
            texts = (Text(one_line(text)) for text in (row.student, row.id, "; ".join(row.review)))
            name, id, why = texts
            table.add_row(name, id, _score(row), why)
    if table.row_count:
        yield Group(Text("To look at by hand", "bold"), table)


def _students(console: Console, rows: list[Grade]) -> Table:
    table = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="bold")
    table.add_column("Student", max_width=max(24, console.width // 4), overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Stages", no_wrap=True, min_width=len(CORE))
    table.add_column("First problem, and flags", overflow="fold")
    for row, name in zip(rows, _names(rows), strict=True):
        looks = (_MARKS.get(stage["status"], _UNTRIED) for stage in row.stages[: len(CORE)])
        stages = Text.assemble(*((glyph(console, a, b), style) for a, b, style in looks))
        notes = [
            Text(one_line(row.note or "")),
            Text(one_line("; ".join(row.flags)), "yellow"),
            Text(one_line(describe(row)), "cyan"),
        ]
        table.add_row(name, _score(row), stages, Text("\n").join(filter(None, notes)))
    return table


def _pass_rates(console: Console, rows: list[Grade]) -> RenderableType:
    passes = Counter(s["id"] for row in rows for s in row.stages if s["status"] == "passed")
    rates = Table.grid(padding=(0, 2))
    for stage in STAGES.values():
        if passes[stage.id] or not stage.bonus:
            share = passes[stage.id] / len(rows)
            count = f"{share:>4.0%}  {passes[stage.id]} of {len(rows)}"
            rates.add_row(f"{stage.number} {stage.id}", bar(console, share, 30), count)
    return Group(Text("Passed each stage", "bold"), rates)


def _to_reteach(rows: list[Grade]) -> Iterator[RenderableType]:
    students = Counter(
        mistake
        for row in rows
        for mistake in dict.fromkeys((b["title"], b["stage"]) for b in row.bugs if b["mistake"])
    )
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right")
    for (title, stage), count in students.most_common(MISTAKES_SHOWN):
        table.add_row(str(count), title, Text(f"{LESSON.as_posix()}#{STAGES[stage].anchor}", "dim"))
    if students:
        yield Group(Text("What to reteach: bugs by number of students", "bold"), table)


def _summary(rows: list[Grade], setup: Setup, notes: list[str]) -> RenderableType:
    scores = [row.score for row in rows if row.score is not None]
    sandbox, limits = setup.sandbox, setup.settings.limits
    graded = f"{plural(len(rows), 'student')}, with seed {setup.seed}"
    graded += (
        f"; median {median(scores):g} of {setup.settings.rubric.max_score:g}" if scores else ""
    )
    unscored = len(rows) - len(scores)
    to_review = sum(bool(row.review) for row in rows)
    stopped = ", ".join(GUARDS[guard] for guard in sandbox.in_force)
    return labelled(
        ("Graded", graded),
        ("No score", f"{unscored}: the table and the gradebook say why" if unscored else ""),
        (
            "To review",
            f"{to_review}, listed first. To set a mark, use {OVERRIDES}." if to_review else "",
        ),
        *(("Note", note) for note in notes),
        ("Confined", f"by {sandbox.mechanism}, from {stopped}" if stopped else ""),
        ("NOT stopped", ", ".join(GUARDS[guard] for guard in sandbox.not_in_force)),
        (
            "Limits",
            f"{limits.seconds:g} s a small call, {limits.total_seconds:g} s a student, "
            f"{limits.megabytes} MB",
        ),
    )
