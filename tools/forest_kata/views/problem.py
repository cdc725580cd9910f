"""Draws one problem: the diagnosis first, then the evidence for it."""

from collections.abc import Iterator
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text
from rich.tree import Tree

from forest_kata.judge.flaw import brief
from forest_kata.judge.results import Drawing, Evidence, Problem, Table
from forest_kata.views.console import safe
from forest_kata.views.plain import short_path

MAX_PRINTED_LINES = 6
LEVELS_ABOVE_MARK = 3


def location(problem: Problem) -> str:
    if problem.file is None:
        return ""
    return short_path(problem.file) + (f":{problem.line}" if problem.line else "")


def problem_parts(problem: Problem) -> Iterator[RenderableType]:
    """The paragraphs that describe a problem, the most important first."""
    if diagnosis := problem.diagnosis:
        yield Group(safe(diagnosis.says, "bold yellow"), safe(diagnosis.why))
    evidence = problem.evidence
    yield labelled(
        ("Rule", "" if problem.crashed and not problem.call else problem.test),
        ("Call", problem.call),
        ("Problem", problem.message),
        ("Got", evidence.got),
        ("Expected", evidence.expected),
        ("Where", location(problem)),
    )
    if problem.frames:
        yield Group(*_frames(problem))
    yield from _evidence(evidence)
    if lines := problem.printed.splitlines():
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


def _frames(problem: Problem) -> Iterator[RenderableType]:
    for frame in problem.frames:
        inside = "" if frame.function == "<module>" else f", in {frame.function}"
        yield safe(f"{short_path(frame.file)}:{frame.line}{inside}", "dim")
        yield Padding(safe(frame.text[:300]), (0, 0, 0, 4), expand=False)


def _evidence(evidence: Evidence) -> Iterator[RenderableType]:
    panels = [_drawing(evidence.drawing)] if evidence.drawing else []
    if panels := panels + [table(content) for content in evidence.tables]:
        yield Columns(panels, padding=(0, 3))
    if evidence.working:
        yield safe("\n".join(evidence.working))


def _drawing(drawing: Drawing) -> RenderableType:
    """The nodes near the marked one. Other branches are folded, so that any tree fits."""
    skipped = max(0, len(drawing.marked) - LEVELS_ABOVE_MARK)
    top = drawing.tree
    for side in drawing.marked[:skipped]:
        top = top[side]

    def draw(node: dict[str, Any], way: tuple[str, ...]) -> Tree:
        is_leaf = "value" in node
        text = brief(node["value"]) if is_leaf else f"f{node['feature']} <= {node['threshold']:.6g}"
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
