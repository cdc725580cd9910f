"""The lab's screens."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.lab.datasets import RECIPES, Dataset
from forest_kata.lab.experiments import Draws, Sweep
from forest_kata.lab.importance import Importance
from forest_kata.lab.prediction import Predictions
from forest_kata.lab.survey import Survey
from forest_kata.ui import commands
from forest_kata.ui.console import bar, glyph, print_paragraphs, safe, step_line
from forest_kata.ui.forest import (
    describe,
    explain_importance,
    forests_table,
    importance_rows,
    percent,
    setting,
    who_won,
)
from forest_kata.ui.plot import error_plot
from forest_kata.ui.regions import regions_picture
from forest_kata.wording import plural


def print_lab(
    console: Console, data: Dataset, result: Survey | Sweep | Draws, again: Sequence[str]
) -> None:
    """`again` are the arguments that choose the same code and data."""
    steps: list[tuple[str, ...]]
    match result:
        case Survey():
            parts = _one_setting(console, data, result)
            steps = [("--features", "1" if result.forest.max_features > 1 else str(data.width))]
            steps += [("--sweep",), ("--html", "lab.html")]
            if data.target:
                steps.append(("--predict", "NEW.csv", "--out", "predicted.csv"))
        case Sweep():
            parts = _sweep(console, data, result)
            steps = [("--features", str(result.pick.max_features))]
            if data.name in RECIPES:
                steps.append(("--features", "1", "--draws", "20"))
            if data.name == "twins":
                steps.append(("--data", "sparse", "--sweep"))
        case Draws():
            parts, steps = _draws(console, data, result), [("--sweep",)]
    print_paragraphs(console, [_heading(data), *parts])
    for number, step in enumerate(steps):
        command = commands.kit("lab", *again, *step)
        console.print(step_line("Or" if number else "Next", command), soft_wrap=True)


def print_page_written(console: Console, data: Dataset, path: Path) -> None:
    console.print(_heading(data))
    console.print(
        safe(f"\nWrote {path}. Open it in a browser; it needs no network."), soft_wrap=True
    )
    console.print(path.resolve().as_uri(), style="bold", soft_wrap=True)


def print_predictions(
    console: Console, data: Dataset, survey: Survey, written: Predictions
) -> None:
    forest, rows = survey.forest, plural(sum(written.counts.values()), "row")
    counts = ", ".join(f"{count:,} as {name!r}" for name, count in written.counts.items())
    summary = (
        f"Predicted {data.target!r} for {rows}: {counts}. The forest has "
        f"{plural(forest.trees, 'tree')}, {setting(forest.max_features, data.width).lower()}, and "
        f"learned from all {len(data.y) + len(data.held_out_y):,} rows. One that learned without "
        f"the held-out rows got {percent(forest.held_out_error)} of them wrong."
    )
    print_paragraphs(console, [_heading(data), _importance(console, data, survey.importances)])
    for note in written.notes:
        console.print(safe(f"New rows: {note}", "yellow"))
    console.print(safe(summary))
    console.print(safe(f"Wrote {written.file}", "bold"), soft_wrap=True)


def _heading(data: Dataset) -> RenderableType:
    notes = (safe(f"Note: {note}", "yellow") for note in data.notes)
    return Group(safe(f"Forest lab: {data.name}", "bold"), safe(describe(data)), *notes)


def _one_setting(console: Console, data: Dataset, survey: Survey) -> Iterator[RenderableType]:
    forests = list(dict.fromkeys([survey.forest, survey.bagging or survey.forest]))
    yield forests_table(console, forests, data.features, survey.scikit_learn_error)
    if survey.bagging and survey.bagging != survey.forest:
        yield Text(who_won(survey.bagging, survey.forest))
    if regions := survey.regions():
        yield regions_picture(console, regions)
    if len(survey.history) > 1:
        yield error_plot(console, survey.history)
    if survey.challenges:
        done, to_do = f"{glyph(console, '✓', '+')} met    ", f"{glyph(console, '·', '.')} not yet"
        lines = (
            Text(f"{done if each.met else to_do}  {each.goal}", "green" if each.met else "")
            for each in survey.challenges
        )
        yield Group(Text("Challenges", "bold"), *lines)
    if survey.importances:
        yield _importance(console, data, survey.importances)


def _importance(console: Console, data: Dataset, importances: list[Importance]) -> RenderableType:
    table = Table.grid(padding=(0, 3))
    table.add_column(style="cyan", overflow="fold")
    table.add_column(no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    for column, share, figure in importance_rows(importances):
        table.add_row(safe(column), bar(console, share, 18, "blue"), figure)
    title = Text("Which columns mattered", "bold")
    return Group(title, table, Text(explain_importance(data, importances)))


def _sweep(console: Console, data: Dataset, sweep: Sweep) -> Iterator[RenderableType]:
    theirs, pick, close = sweep.scikit_learn_errors, sweep.pick, sweep.within_noise
    headers = ["Features\nper split", "Tree\nstrength", "Tree\ncorrelation", "OOB\nerror"]
    headers.append("Held-out\nerror")
    if theirs:
        headers.append("scikit-learn\nheld-out")
    table = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(header, justify="right")
    table.add_column()
    for forest in sweep.forests:
        k = forest.max_features
        mark = "~" if k in close else ""
        table.add_row(
            f"{k} (all)" if k == data.width else str(k),
            percent(1 - forest.tree_error),
            "none" if forest.correlation is None else f"{forest.correlation:.3f}",
            percent(forest.oob_error),
            percent(forest.held_out_error),
            *([percent(theirs[k])] if theirs else []),
            "<- OOB's pick" if forest is pick else mark,
            style="bold green" if forest is pick else "",
        )
    yield table
    yield Text(" ".join(_sweep_remarks(data, sweep)))


def _sweep_remarks(data: Dataset, sweep: Sweep) -> Iterator[str]:
    pick, close = sweep.pick, sweep.within_noise
    yield f"Trees in each forest: {pick.trees}. Strength is a single tree's held-out accuracy."
    yield "A forest wants strong trees that are not correlated."
    if len(sweep.forests) < data.width:
        yield "On data this large some settings are skipped; --features K adds one."
    yield (
        f"\n\nOOB error picks {setting(pick.max_features, data.width).lower()}. On "
        f"{pick.oob_rows} rows, luck alone can open a gap of {100 * sweep.noise:.0f} points,"
    )
    if len(close) == len(sweep.forests):
        yield "so all these differences are within noise: another --seed may pick another setting."
    elif len(close) > 1:
        yield "so the settings marked ~ are within noise of the pick."
    else:
        yield "and every other setting is worse by more than that."


def _draws(console: Console, data: Dataset, draws: Draws) -> Iterator[RenderableType]:
    forest, count = draws.pairs[0][0], len(draws.pairs)
    title = (
        f"{setting(forest.max_features, data.width)} against bagging, on other draws of the data"
    )
    table = Table.grid(padding=(0, 3))
    for label, times in (
        ("Less correlated", draws.less_correlated),
        ("Beat bagging", draws.wins),
        ("Tied", draws.ties),
        ("Lost to bagging", draws.losses),
    ):
        table.add_row(Text(label, "cyan"), bar(console, times / count, 30), f"{times} of {count}")
    yield Group(Text(title, "bold"), table)
    ours, bagging = (fmean(pair[side].held_out_error for pair in draws.pairs) for side in (0, 1))
    yield Text(
        f"Mean held-out error: {percent(ours)}, against {percent(bagging)} for bagging. Trees in "
        f"each forest: {forest.trees}. Lower correlation is bought with weaker trees, and whether "
        "that pays depends on the data."
    )
