"""What a student gets back: the points of each rule, and each bug once, with its evidence."""

import io
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.classroom.grading import Grade
from forest_kata.classroom.scoring import Mark
from forest_kata.course.stages import CORE, RULES
from forest_kata.views.console import safe
from forest_kata.views.forest import forests_table
from forest_kata.views.problem import problem_parts

WIDTH = 80

_CORE_RULES = {rule.id for stage in CORE for rule in stage.rules}


def feedback_text(grade: Grade) -> str:
    console = _page()
    parts: list[RenderableType] = [_points(grade.marks)]
    if any(mark.charged_to for mark in grade.marks):
        parts.append(Text("* Fails too, through a bug that is charged only once."))
    bonus_counts = any(mark.rule not in _CORE_RULES for mark in grade.marks)
    if supplied := [name for name in grade.supplied if bonus_counts or name in CORE[0].functions]:
        names = " and ".join(supplied)
        parts.append(Text(f"Later stages were run with a working {names} in place of yours."))
    explained = set()
    for mark in grade.marks:
        if mark.problem and mark.charged and mark.problem.message not in explained:
            explained.add(mark.problem.message)
            parts += [Text(f"--- {rule_title(mark)} ".ljust(WIDTH, "-")), *_explanation(mark)]
    if grade.report.statistics:
        forests = forests_table(console, grade.report.statistics)
        parts.append(Group(Text("Your code grew these two forests."), forests))
    return _text(parts)


def mark_text(mark: Mark) -> str:
    return _text(list(_explanation(mark)))


def rule_title(mark: Mark) -> str:
    return f"{mark.group}: {RULES[mark.rule].title}"


def _explanation(mark: Mark) -> Iterator[RenderableType]:
    if mark.charged_to:
        title = RULES[mark.charged_to].title
        yield Text(f'This fails through the bug that is charged under "{title}".')
    elif mark.problem and mark.problem.not_started:
        yield safe(mark.problem.message)
    elif mark.problem:
        yield from problem_parts(mark.problem)


def _points(marks: list[Mark]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right")
    order = list(dict.fromkeys(mark.group for mark in marks))
    for group, members in groupby(
        sorted(marks, key=lambda m: order.index(m.group)), lambda m: m.group
    ):
        table.add_row("", group)
        for mark in members:
            remark = " *" if mark.charged_to else ""
            points = f"{mark.points:g} / {mark.max_points:g}"
            table.add_row(points, f"  {RULES[mark.rule].title}{remark}")
    return table


def _page() -> Console:
    plain = {"markup": False, "emoji": False, "force_terminal": False, "legacy_windows": False}
    return Console(file=io.StringIO(), width=WIDTH, color_system=None, **plain)  # type: ignore[arg-type]


def _text(parts: list[RenderableType]) -> str:
    console = _page()
    with console.capture() as page:
        for part in parts:
            console.print(part)
            console.print()
    return "\n".join(line.rstrip() for line in page.get().splitlines()).rstrip()
