"""Plots a forest's two errors against its number of trees, in characters."""

from collections.abc import Sequence
from math import ceil, floor

from rich.console import Console
from rich.text import Text

from forest_kata.lab.statistics import Statistics
from forest_kata.ui.console import glyph

HEIGHT, MAX_WIDTH, MARGIN = 8, 60, 6
_STYLES = {"o": "yellow", "x": "cyan", "*": "bold"}


def error_plot(console: Console, history: Sequence[Statistics]) -> Text:
    """Needs two trees or more."""
    width = max(2, min(MAX_WIDTH, console.width - MARGIN - 1))
    columns = {round(n * (width - 1) / (len(history) - 1)): f for n, f in enumerate(history)}
    columns[0] = history[0]
    points = [
        (column, 100 * error, mark)
        for column, forest in columns.items()
        for error, mark in ((forest.oob_error, "o"), (forest.held_out_error, "x"))
        if error is not None
    ]
    lowest = floor(min(percent for _, percent, _ in points))
    span = max(percent for _, percent, _ in points) - lowest
    step = max(1, ceil(span / (HEIGHT - 1)))
    grid = [[" "] * width for _ in range(round(span / step) + 1)]
    for column, percent, mark in points:
        row = grid[round((percent - lowest) / step)]
        row[column] = mark if row[column] == " " else "*"

    plot = Text("Error as trees are added", "bold").append("   ")
    for mark, meaning in zip(_STYLES, ("OOB", "held-out", "both"), strict=True):
        plot.append(f"{mark} {meaning}  ", f"not bold {_STYLES[mark]}")
    lines = [plot]
    for level, row in reversed(list(enumerate(grid))):
        marks = ((mark, _STYLES.get(mark, "")) for mark in "".join(row).rstrip())
        axis = f"{lowest + level * step:>3}% {glyph(console, '│', '|')}"
        lines.append(Text.assemble((axis, "dim"), *marks))
    lines.append(
        Text(f"{glyph(console, '└', '+'):>{MARGIN}}{glyph(console, '─', '-') * width}", "dim")
    )
    lines.append(Text(f"{'':{MARGIN}}1{f'{len(history)} trees':>{width - 1}}", "dim"))
    return Text("\n").join(lines)
