"""Draws one bug: what it is and where, then the evidence for it."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text
from rich.tree import Tree

from forest_kata.checking.report import Bug, Report
from forest_kata.checking.snippet import call_text
from forest_kata.exercises.common.case import Drawing, Table, brief
from forest_kata.runner.source import Place
from forest_kata.ui.console import safe

MAX_PRINTED_LINES = 6
LEVELS_ABOVE_MARK = 3


def problem_parts(report: Report, bug: Bug) -> Iterator[RenderableType]:
    """The paragraphs that describe a bug, the most important first."""
    failure, call = bug.failure, call_text(bug.failure)
    headline: list[RenderableType] = []
    headline += [safe(bug.known.says, "bold yellow"), safe(bug.known.why)] if bug.known else []
    if bug.place:
        headline += [safe(str(bug.place), "cyan"), _code(bug.place)]
    if headline:
        yield Group(*headline)
    has_company = sum(other.function == bug.function for other in report.bugs_due) > 1
    is_as_seen = any(map(failure.is_like, report[bug.stage].failures))
    yield labelled(
        ("Rule", "" if failure.crash else failure.title),  # any test would have met a crash
        ("Call", call),
        ("Problem", failure.message),
        ("Got", failure.got),
        ("Expected", failure.expected),
        ("Where", "" if bug.place else str(report.where(bug) or "")),
        (
            "Note",
            "To show this bug alone, the others were fixed in a copy of your code."
            * (has_company and not is_as_seen),
        ),
    )
    frames = failure.crash.frames if failure.crash else ()
    if frames := tuple(frame for frame in frames if not bug.place or frame[:3] != bug.place[:3]):
        yield Group(*_frames(frames[-1:] if bug.place else frames))
    panels = [_drawing(failure.drawing)] if failure.drawing else []
    if panels := panels + [table(content) for content in failure.tables]:
        yield Columns(panels, padding=(0, 3))
    if failure.working:
        yield safe("\n".join(failure.working))
    if lines := failure.reply.printed.splitlines():
        shown = [line[:200] for line in lines[:MAX_PRINTED_LINES]]
        more = ["..."] if len(lines) > MAX_PRINTED_LINES else []
        yield labelled(("You printed", "\n".join(shown + more)))


def labelled(*rows: tuple[str, str]) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="cyan", no_wrap=True, min_width=8)
    grid.add_column(overflow="fold")
    for label, text in rows:
        if text:
            grid.add_row(label, safe(text))
    return grid


def table(content: Table) -> RenderableType:
    grid = Grid(box=None, padding=(0, 2, 0, 0), header_style="dim", pad_edge=False)
    for header in content.headers:
        grid.add_column(safe(header), overflow="fold")
    for row in content.rows:
        style = {"yours": "red", "correct": "green"}.get(row[-1])
        grid.add_row(*map(safe, row), style=style)
    return Group(safe(content.title, "cyan"), grid, *([safe(content.note)] if content.note else []))


def _frames(frames: Sequence[Place]) -> Iterator[RenderableType]:
    for frame in frames:
        inside = "" if frame.function == "<module>" else f", in {frame.function}"
        yield safe(f"{frame}{inside}", "dim")
        yield _code(frame)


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
