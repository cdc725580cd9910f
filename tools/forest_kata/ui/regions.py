"""Draws decision regions in characters."""

from itertools import groupby
from string import ascii_lowercase

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.lab.regions import Regions
from forest_kata.ui.console import glyph, safe

_COLOURS = ("cyan", "yellow", "magenta", "green", "red", "blue")


def regions_picture(console: Console, regions: Regions) -> RenderableType:
    """Three panels take 78 columns. With short names, titles and key make it 10 rows."""
    if len(regions.classes) == 2:
        fills, marks = glyph(console, "·░", ".#"), "ox"
    else:
        fills, marks = ascii_lowercase, ascii_lowercase.upper()
    table = Table.grid(padding=(0, 3))
    titles = [Text(title, "bold") for title in regions.panels]
    for _ in titles:
        table.add_column(no_wrap=True, overflow="crop")
    table.add_row(*titles)
    table.add_row(*(_panel(regions, cells, fills, marks) for cells in regions.panels.values()))
    key = Text.assemble(
        safe(f"Across: {regions.across}. Up: {regions.up}. Vote: "),
        _key(fills, regions.classes),
        ", blank = close. Rows: ",
        _key(marks, regions.classes),
        ".",
    )
    return Group(table, key)


def _key(symbols: str, classes: tuple[str, ...]) -> Text:
    return Text(", ").join(
        Text.assemble((symbols[label], _colour(label)), safe(f" = {name}"))
        for label, name in enumerate(classes)
    )


def _panel(regions: Regions, cells: list[list[int | None]], fills: str, marks: str) -> Text:
    grid = [
        [(" ", "") if label is None else (fills[label], _colour(label)) for label in row]
        for row in cells
    ]
    height, width = len(grid), len(grid[0])
    for across, up, label in regions.points:
        row, column = min(int(up * height), height - 1), min(int(across * width), width - 1)
        grid[row][column] = marks[label], f"bold {_colour(label)}"
    # Runs of like cells, since rich is slow on many small pieces.
    runs = ([(s * len([*run]), style) for (s, style), run in groupby(row)] for row in grid[::-1])
    return Text("\n").join(Text.assemble(*row) for row in runs)


def _colour(label: int) -> str:
    return _COLOURS[label % len(_COLOURS)]
