"""Puts forests' statistics into words, and draws them side by side."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from forest_kata.exercises.common.case import plural
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.statistics import Statistics
from forest_kata.ui.console import bar, safe

MAX_ROOT_BARS, MAX_NAME = 8, 24
_RECIPES = {
    "twins": (
        "f0 and f1 are near-copies of a strong signal, f2 is a second signal, and the rest is "
        "noise. The usual draw of this data was picked because it shows the effect well."
    ),
    "sparse": "Only f0 and f1 carry any signal.",
}


def forests_table(
    console: Console,
    forests: Sequence[Statistics],
    features: Sequence[str] | None = None,
    scikit_learn_error: float | None = None,
) -> Table:
    width = len(forests[0].root_features)
    names = features or [f"f{j}" for j in range(width)]
    table = Table(box=None, padding=(0, 3, 0, 0), pad_edge=False, header_style="bold")
    table.add_column(plural(forests[0].trees, "tree"), style="cyan")
    for forest in forests:
        table.add_column(setting(forest.max_features, width))
    theirs = {}
    if scikit_learn_error is not None:
        table.add_column("scikit-learn")
        theirs["Held-out error"] = [percent(scikit_learn_error)]
    columns = [figures(forest) for forest in forests]
    for label in columns[0]:
        table.add_row(label, *(column[label] for column in columns), *theirs.get(label, []))
    for j in popular_roots(forests):
        counts = [(forest.root_features[j], forest.trees) for forest in forests]
        bars = (bar(console, n / trees, 18, "blue") + Text(f" {n}") for n, trees in counts)
        table.add_row(safe(f"Roots on {shortened(names[j])}"), *bars)
    return table


def figures(forest: Statistics) -> dict[str, str]:
    return {
        "OOB error": _oob(forest),
        "Held-out error": percent(forest.held_out_error),
        "Single-tree error": percent(forest.tree_error),
        "Tree correlation": _correlation(forest),
    }


def popular_roots(forests: Sequence[Statistics]) -> list[int]:
    """The features that are most often at the root, in their own order."""
    totals = [sum(counts) for counts in zip(*(f.root_features for f in forests), strict=True)]
    return sorted(sorted(range(len(totals)), key=lambda j: -totals[j])[:MAX_ROOT_BARS])


def describe(data: Dataset) -> str:
    return (
        f"{plural(data.width, 'feature')}, {len(data.classes)} classes, {len(data.y):,} training "
        f"rows, {len(data.held_out_y):,} held out, depth up to {data.max_depth}. "
        f"{_RECIPES.get(data.name, '')}"
    ).strip()


def shortened(name: str) -> str:
    """Without its middle, since names in one table often differ only at one end."""
    half = MAX_NAME // 2 - 1
    return name if len(name) <= MAX_NAME else f"{name[:half]}..{name[-half:]}"


def percent(share: float | None) -> str:
    return "none" if share is None else f"{share:.1%}"


def setting(max_features: int, width: int) -> str:
    if max_features == width:
        return f"Bagging (all {plural(width, 'feature')})"
    return f"{plural(max_features, 'feature')} per split"


def _oob(forest: Statistics) -> str:
    if forest.oob_error is None:
        return "no row is out of bag"
    return f"{forest.oob_error:.1%} on {forest.oob_rows} of {forest.training_rows} rows"


def _correlation(forest: Statistics) -> str:
    if forest.correlation is not None:
        return f"{forest.correlation:.3f}"
    return "needs two trees" if forest.trees < 2 else "none: the trees are constant"
