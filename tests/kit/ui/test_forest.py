"""Forests in the terminal: the sentence, the roots and the regions."""

import io
from dataclasses import replace

import pytest
from rich.console import Console

from forest_kata.lab.datasets import shipped
from forest_kata.lab.regions import regions
from forest_kata.lab.statistics import Statistics
from forest_kata.trees import leaf, split
from forest_kata.ui.console import as_text, text_console
from forest_kata.ui.forest import forests_table, who_won
from forest_kata.ui.regions import regions_picture

BAGGING = Statistics(6, 100, 0.28, 150, 150, 0.25, 0.31, 0.44, (100, 0, 0, 0, 0, 0))


@pytest.mark.parametrize(
    ("error", "tree_error", "correlation", "start", "reason"),
    [
        (0.2, 0.33, 0.3, "The forest won, 20.0% held-out error to 25.0%", "weaker but less alike"),
        (0.2, 0.3, 0.3, "The forest won,", "stronger and less alike"),
        (0.245, 0.3101, 0.3, "The forest won narrowly", "trees are less alike"),
        (0.2, 0.33, None, "The forest won,", "luck"),
        (0.3, 0.4, 0.1, "Bagging won, 25.0% held-out error to 30.0%", "outweighs being more alike"),
        (0.3, 0.3, 0.3, "Bagging won,", "luck"),
        (0.25, 0.33, 0.3, "A tie, at 25.0%", "forest's trees are weaker and less alike"),
    ],
)
def test_who_won_and_why(error, tree_error, correlation, start, reason):
    forest = replace(BAGGING, held_out_error=error, tree_error=tree_error, correlation=correlation)
    sentence = who_won(BAGGING, forest)
    assert sentence.startswith(start)
    assert reason in sentence


def test_every_tree_has_a_root_and_long_names_differ():
    names = [f"How satisfied are you with part{n} of the service that we give?" for n in range(12)]
    forest = replace(BAGGING, root_features=(9,) * 8 + (5,) * 4)
    screen = as_text([forests_table(text_console(80), [forest], names)], 80)
    counts = [int(line.split()[-1]) for line in screen.splitlines() if line.startswith("Roots")]
    assert counts == [9] * 8 + [20, 8]
    assert [f"part{n}" in screen for n in range(12)] == [True] * 8 + [False] * 4


def test_three_panels_fit_80_by_10_in_ascii_without_colour():
    right, top = split(1, 0, leaf(0), leaf(1)), split(2, 0, leaf(0), leaf(1))
    drawn = regions(shipped("twins"), {"Right": [right], "Top": [top], "None": [leaf(0)]})
    console = Console(file=io.TextIOWrapper(io.BytesIO(), "ascii"), width=80, color_system=None)
    with console.capture() as screen:
        console.print(regions_picture(console, drawn))
    titles, *rows, key = screen.get().splitlines()
    assert (titles.split(), len(rows)) == (["Right", "Top", "None"], 8)
    assert key == "Across: f1. Up: f2. Vote: . = 0, # = 1, blank = close. Rows: o = 0, x = 1."
    right, top, none = zip(*map(str.split, rows), strict=True)
    assert all("#" not in row[:8] and "." not in row[-8:] for row in right)
    assert ("." in top[0], "#" in top[-1]) == (False, False)
    assert set("".join(none)) == set(".ox")
