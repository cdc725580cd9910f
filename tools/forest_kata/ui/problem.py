"""Draws one bug: what it is and where, then the evidence for it."""

from collections.abc import Iterator
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from forest_kata.checking.report import Bug, Report
from forest_kata.checking.snippet import call_text
from forest_kata.exercises.common.case import Drawing, TextTable
from forest_kata.runner.source import Place
from forest_kata.ui.console import safe
from forest_kata.ui.fitting import DETAIL, EVIDENCE, MUST, SPARE, USEFUL, Paragraph, Piece, whole
from forest_kata.wording import brief

MAX_PRINTED_LINES = 6
LEVELS_ABOVE_MARK = 3
_IN_A_COPY = "This is from a copy of your code with its other bugs fixed."


def problem_paragraphs(report: Report, bug: Bug) -> Iterator[Paragraph]:
    """What describes a bug, the most important first."""
    failure = bug.failure
    yield [
        *([Piece(MUST, safe(bug.known.says, "bold yellow"))] if bug.known else []),
        *([Piece(USEFUL, safe(bug.known.why))] if bug.known else []),
        *(
            [Piece(MUST, Group(safe(str(bug.place), "cyan"), _code(bug.place)))]
            if bug.place
            else []
        ),
    ]
    has_company = sum(other.function == bug.function for other in report.bugs_due) > 1
    is_in_a_copy = has_company and not any(map(failure.is_like, report[bug.stage].failures))
    facts = [
        (SPARE, "Rule", "" if failure.crash else failure.title),  # any test would have met a crash
        (USEFUL, "Call", call_text(failure)),
        (EVIDENCE if bug.known else MUST, "Problem", failure.message),
        (DETAIL, "Got", failure.got),
        (DETAIL, "Expected", failure.expected),
        (MUST, "Where", "" if bug.place else str(report.where(bug) or "")),
        (DETAIL, "Note", _IN_A_COPY if is_in_a_copy else ""),
    ]
    yield [Piece(rank, labelled((label, text))) for rank, label, text in facts if text]
    frames = failure.crash.frames if failure.crash else ()
    if bug.place:
        frames = tuple(frame for frame in frames if frame[:3] != bug.place[:3])[-1:]
    yield [Piece(EVIDENCE if frame is frames[-1] else DETAIL, _frame(frame)) for frame in frames]
    panels = [_drawing(failure.drawing)] if failure.drawing else []
    if panels := panels + [table(content) for content in failure.tables]:
        yield [Piece(EVIDENCE, Columns(panels, padding=(0, 3)))]
    yield [Piece(DETAIL, safe("\n".join(failure.working)))] if failure.working else []
    if lines := failure.reply.printed.splitlines():
        shown = [line[:200] for line in lines[:MAX_PRINTED_LINES]]
        more = ["..."] if len(lines) > MAX_PRINTED_LINES else []
        yield [Piece(DETAIL, labelled(("You printed", "\n".join(shown + more))))]


def problem_parts(report: Report, bug: Bug) -> list[RenderableType]:
    return whole(problem_paragraphs(report, bug))


def labelled(*rows: tuple[str, str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="cyan", no_wrap=True, min_width=8)
    grid.add_column(overflow="fold")
    for label, text in rows:
        if text:
            grid.add_row(label, safe(text))
    return grid


def table(content: TextTable) -> RenderableType:
    grid = Table(box=None, padding=(0, 2, 0, 0), header_style="dim", pad_edge=False)
    for header in content.headers:
        grid.add_column(safe(header), overflow="fold")
    for row in content.rows:
        style = {"yours": "red", "correct": "green"}.get(row[-1])
        grid.add_row(*map(safe, row), style=style)
    note = [safe(content.note)] if content.note else []
    return Group(safe(content.title, "cyan"), *([grid] if content.rows else []), *note)


def _frame(frame: Place) -> RenderableType:
    inside = "" if frame.function == "<module>" else f", in {frame.function}"
    return Group(safe(f"{frame}{inside}", "dim"), _code(frame))


def _code(place: Place) -> RenderableType:
    return Padding(safe(place.text[:300], "bold"), (0, 0, 0, 4), expand=False)


def _drawing(drawing: Drawing) -> RenderableType:
    """The nodes near the marked one. Other branches are folded, so that any tree fits."""
    skipped = max(0, len(drawing.marked) - LEVELS_ABOVE_MARK)
    top = drawing.tree
    for side in drawing.marked[:skipped]:
        top = top[side]

    def draw(node: dict[str, Any], way: tuple[str, ...]) -> Tree:
        is_leaf = "value" in node
        text = (
            brief(node["value"])
            if is_leaf
            else f"f{node['feature']} <= {_short(node['threshold'])}"
        )
        label = safe(f"{way[-1]}: {text}" if way else text)
        near = way == drawing.marked[: len(way)] or len(way) <= skipped + 1
        if way == drawing.marked:
            label.append(f"  <- {drawing.note}", "bold red")
        elif not (is_leaf or near):
            label.append(" ...", "dim")
        branch = Tree(label, guide_style="dim")
        if near and not is_leaf:
            branch.children = [draw(node[side], (*way, side)) for side in ("left", "right")]
        return branch

    title = f"The tree, from depth {skipped}" if skipped else "The tree"
    return Group(Text(title, "cyan"), draw(top, drawing.marked[:skipped]))


def _short(threshold: float) -> str:
    """Rounded, unless that would pass it off as a round number."""
    text = f"{threshold:.6g}"
    return text if len(text) > 6 or float(text) == threshold else repr(threshold)
