"""Draws forests' statistics side by side."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from forest_kata.lab.statistics import Statistics
from forest_kata.views.console import bar, safe

MAX_ROOT_BARS = 8


def forests_table(
    console: Console, forests: Sequence[Statistics], features: Sequence[str] | None = None
) -> Table:
    width = len(forests[0].root_features)
    names = features or [f"f{j}" for j in range(width)]
    table = Table(box=None, padding=(0, 3, 0, 0), pad_edge=False, header_style="bold")
    table.add_column(f"{forests[0].trees} trees", style="cyan")
    for forest in forests:
        table.add_column(setting(forest.max_features, width))
    table.add_row("OOB error", *map(_oob, forests))
    table.add_row("Held-out error", *(f"{forest.held_out_error:.1%}" for forest in forests))
    table.add_row("Single-tree error", *(f"{forest.tree_error:.1%}" for forest in forests))
    table.add_row("Tree correlation", *map(_correlation, forests))
    popular = sorted(range(width), key=lambda j: -sum(f.root_features[j] for f in forests))
    for j in sorted(popular[:MAX_ROOT_BARS]):
        counts = [(forest.root_features[j], forest.trees) for forest in forests]
        bars = (bar(console, n / trees, 18, "blue") + Text(f" {n}") for n, trees in counts)
        table.add_row(safe(f"Roots on {names[j]}"), *bars)
    return table


def setting(max_features: int, width: int) -> str:
    if max_features == width:
        return f"Bagging (all {width} features)"
    return f"{max_features} feature{'s' * (max_features > 1)} per split"


def _oob(forest: Statistics) -> str:
    if forest.oob_error is None:
        return "no row is out of bag"
    return f"{forest.oob_error:.1%} on {forest.oob_rows} of {forest.training_rows} rows"


def _correlation(forest: Statistics) -> str:
    if forest.correlation is not None:
        return f"{forest.correlation:.3f}"
    return "needs two trees" if forest.trees < 2 else "none: the trees are constant"
