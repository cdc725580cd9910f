"""Puts forests' statistics into words, and draws them side by side."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.importance import Importance
from forest_kata.lab.statistics import Statistics
from forest_kata.ui.console import bar, safe
from forest_kata.wording import plural

MAX_ROOT_BARS, MAX_IMPORTANCES = 8, 10
NARROW_WIN = 0.01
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
    table.add_column(plural(forests[0].trees, "tree"), style="cyan", overflow="fold")
    for forest in forests:
        table.add_column(setting(forest.max_features, width), no_wrap=True)
    theirs = {}
    if scikit_learn_error is not None:
        table.add_column("scikit-learn", no_wrap=True)
        theirs["Held-out error"] = [percent(scikit_learn_error)]
    columns = [figures(forest) for forest in forests]
    for label in columns[0]:
        table.add_row(label, *(column[label] for column in columns), *theirs.get(label, []))
    popular = popular_roots(forests)
    counts = [root_counts(forest, popular) for forest in forests]
    for label, *row in zip(root_labels(names, popular), *counts, strict=True):
        if any(row):
            bars = (bar(console, n / forests[0].trees, 18, "blue") + Text(f" {n}") for n in row)
            table.add_row(safe(f"Roots on {label}"), *bars)
    return table


def who_won(bagging: Statistics, forest: Statistics) -> str:
    """One sentence on the held-out errors, which gives only reasons that the figures bear out."""
    if bagging.held_out_error == forest.held_out_error:
        trees = " and ".join(filter(None, _differences(forest, bagging))) or "much like bagging's"
        error = percent(forest.held_out_error)
        return f"A tie, at {error} held-out error: the forest's trees are {trees}."
    winner, loser = sorted((bagging, forest), key=lambda each: each.held_out_error)
    strength, likeness = _differences(winner, loser)
    if likeness == "less alike":
        joined = {"weaker": "weaker but ", "stronger": "stronger and ", "": ""}[strength]
        why = f"its trees are {joined}less alike, so more of their mistakes cancel"
    elif strength == "stronger":
        why = "its trees are stronger" + (", which outweighs being more alike" if likeness else "")
    else:
        why = "that is luck, for its trees are neither stronger nor less alike"
    name = "The forest" if winner is forest else "Bagging"
    won = "won narrowly" if loser.held_out_error - winner.held_out_error < NARROW_WIN else "won"
    errors = f"{percent(winner.held_out_error)} held-out error to {percent(loser.held_out_error)}"
    return f"{name} {won}, {errors}: {why}."


def _differences(ours: Statistics, theirs: Statistics) -> tuple[str, str]:
    """How our trees differ in strength and in likeness, where the rounded figures show it."""

    def word(a: float | None, b: float | None, lower: str, higher: str) -> str:
        if a is None or b is None or round(a, 3) == round(b, 3):
            return ""
        return lower if a < b else higher

    return (
        word(ours.tree_error, theirs.tree_error, "stronger", "weaker"),
        word(ours.correlation, theirs.correlation, "less alike", "more alike"),
    )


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


def root_labels(names: Sequence[str], popular: list[int]) -> list[str]:
    others = plural(len(names) - len(popular), "other")
    return [*(names[j] for j in popular), others, "no feature"]


def root_counts(forest: Statistics, popular: list[int]) -> list[int]:
    """One for each of `root_labels`. They add up to the trees, since a root can be a leaf."""
    counts, splits = [forest.root_features[j] for j in popular], sum(forest.root_features)
    return [*counts, splits - sum(counts), forest.trees - splits]


def describe(data: Dataset) -> str:
    predicted = repr(data.target) if data.target else "the class"
    return (
        f"Predicts {predicted} from {plural(data.width, 'feature')}: {len(data.classes)} "
        f"classes, {len(data.y):,} training rows, {len(data.held_out_y):,} held out, depth up to "
        f"{data.max_depth}. {_RECIPES.get(data.name, '')}"
    ).strip()


def importance_rows(importances: Sequence[Importance]) -> list[tuple[str, float, str]]:
    """The top columns, each with the length of its bar, from 0 to 1, and its figure."""
    longest = max(round(importances[0].rise, 3), 0.05)  # so that noise alone does not fill a bar
    return [
        (column, max(0, round(rise, 3)) / longest, f"{100 * rise:+z.1f} points")
        for column, rise in importances[:MAX_IMPORTANCES]
    ]


def explain_importance(data: Dataset, importances: Sequence[Importance]) -> str:
    rest = importances[MAX_IMPORTANCES:]
    unlisted = f"Not shown: {plural(len(rest), 'column')} that mattered no more. " if rest else ""
    return (
        f"How far the error on {len(data.held_out_y):,} held-out rows rises when a column is "
        f"shuffled. {unlisted}This is what the forest leans on, not what causes what. Near-copies "
        "mask each other, and a small figure can be luck."
    )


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
