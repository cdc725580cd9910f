"""Runs the experiment that `lab` was asked for. What needs the `lab` extra is imported late."""

import gc
import json
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from importlib.util import find_spec
from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING

from forest_kata.cli.growing import growing, stage_to_pass
from forest_kata.cli.lab import BUNDLED, DATA_NAMES
from forest_kata.cli.target import one_target
from forest_kata.cli.workers import workers
from forest_kata.course.paths import IS_HANDOUT
from forest_kata.course.stages import Stage
from forest_kata.errors import KataError
from forest_kata.lab import experiments
from forest_kata.lab.datasets import RECIPES, Dataset, shipped
from forest_kata.lab.experiments import Draws, Sweep
from forest_kata.lab.grower import Grower
from forest_kata.lab.prediction import Predictions, predict
from forest_kata.lab.survey import Survey, for_the_page, for_the_terminal
from forest_kata.runner.client import core_count
from forest_kata.ui import commands
from forest_kata.ui.console import make_console
from forest_kata.ui.lab import print_lab, print_page_written, print_predictions
from forest_kata.ui.lab_json import lab_json
from forest_kata.ui.progress import progress_bar
from forest_kata.ui.target import Target

if TYPE_CHECKING:
    from forest_kata.lab.tables.new_rows import NewRows

_EXTRA = {"pandas": "pandas", "plotly": "plotly", "sklearn": "scikit-learn"}


def run_lab(options: Namespace) -> int:
    if options.path and options.path.suffix.lower() in (".csv", ".tsv", ".txt", ".xls", ".xlsx"):
        command = commands.kit(
            "lab", "--data", str(options.path), "--target", options.target or "COLUMN"
        )
        raise KataError(f"A path names the code to measure. For a table, use --data:\n{command}")
    target = one_target(options.path, options.unconfined, options.solutions)
    with workers(core_count(), target.paths, options.unconfined) as started:
        with progress_bar("Getting ready"):
            data, new = _load(options)
            _check_options(options, data)
            if not options.solutions and (stage := stage_to_pass(target, started)):
                raise KataError(_not_yet(stage, target))
        with growing(target.solution, started, options.seed) as grower:
            result = _experiment(options, grower, data)
            written = _predict(options, grower, data, new) if new else None
    _print(options, target, data, result, written)
    return 0


def _load(options: Namespace) -> "tuple[Dataset, NewRows | None]":
    name = options.data.lower().replace("_", "-")
    built_in = name in (*RECIPES, *BUNDLED)
    if (options.predict or options.out) and (built_in or not options.predict or not options.out):
        usage = "--data TRAIN.csv --target COLUMN --predict NEW.csv --out FILE.csv"
        raise KataError(f"To label new rows, give all of these: {usage}")
    if built_in and options.target:
        raise KataError("--target goes with a table of your own: --data FILE.csv --target COLUMN")
    if name in RECIPES:
        return shipped(name), None
    if name in BUNDLED:
        _require("sklearn")
        from forest_kata.lab.scikit import bundled

        return bundled(name, options.seed), None
    if not Path(options.data).is_file():
        raise KataError(f"There is no file named {options.data}. The datasets are {DATA_NAMES}.")
    _require("pandas", "sklearn")
    from forest_kata.lab.tables import read_table
    from forest_kata.lab.tables.new_rows import check_destination, read_new_rows

    if options.out:
        check_destination(options.out)
    table = read_table(Path(options.data), options.target, options.seed)
    new = read_new_rows(options.predict, table) if options.predict else None
    gc.collect()  # pandas leaves the text of every cell behind, in reference cycles
    return table.data, new


def _require(*modules: str) -> None:
    if missing := [_EXTRA[module] for module in modules if find_spec(module) is None]:
        install = commands.python("-m", "pip", "install", *_EXTRA.values())
        raise KataError(f"This needs {' and '.join(missing)}. To install the extras:\n{install}")


def _check_options(options: Namespace, data: Dataset) -> None:
    if (options.features or 1) > data.width:
        raise KataError(f"--features can be 1 to {data.width}, the features in {data.name}.")
    if options.draws and data.name not in RECIPES:
        raise KataError(f"--draws needs data that can be drawn again: {' or '.join(RECIPES)}.")
    if options.draws and options.features == data.width:
        raise KataError(f"All {data.width} features is bagging itself. Race it with fewer.")
    if options.html:
        from forest_kata.ui.page import check_destination

        _require("plotly")
        check_destination(options.html)


def _not_yet(stage: Stage, target: Target) -> str:
    return (
        f"Pass stage {stage.number} ({stage.id}) first: the lab measures this code's own trees.\n"
        f"See what to fix:    {commands.kit('check', *target.arguments)}"
    ) + ("" if IS_HANDOUT else f"\nUse the reference:  {commands.kit('lab', '--solutions')}")


def _experiment(options: Namespace, grower: Grower, data: Dataset) -> Survey | Sweep | Draws:
    setting = grower, data, _max_features(options, data), options.trees
    if options.html:
        from forest_kata.ui.page import write_page

        survey = for_the_page(*setting)
        author = f"the code in {options.path.resolve().name}" if options.path else "your code"
        author = "the reference" if options.solutions else author
        write_page(options.html, survey, author, options.features or data.width)
        return survey
    if options.draws:
        return experiments.other_draws(*setting, options.draws)
    if options.sweep:
        return experiments.sweep(*setting)
    return for_the_terminal(*setting, picture=not (options.predict or options.json))


def _max_features(options: Namespace, data: Dataset) -> int:
    return int(options.features or isqrt(data.width))


def _predict(options: Namespace, grower: Grower, data: Dataset, new: "NewRows") -> Predictions:
    from forest_kata.lab.tables.new_rows import write_predictions

    labels = predict(grower, data, _max_features(options, data), options.trees, new.X)
    notes = write_predictions(options.out, new, labels)
    return Predictions(str(options.out), dict(Counter(labels).most_common()), notes)


def _print(
    options: Namespace,
    target: Target,
    data: Dataset,
    result: Survey | Sweep | Draws,
    written: Predictions | None,
) -> None:
    if options.json:
        extra = {"predictions": asdict(written)} if written else {}
        print(json.dumps(lab_json(data, options.seed, result) | extra))
        return

    if written and isinstance(result, Survey):
        print_predictions(make_console(), data, result, written)
        return
    if options.html:
        print_page_written(make_console(), data, options.html)
        return
    again = [
        *target.arguments,
        *(["--data", options.data] if data.name != "twins" else []),
        *(["--target", options.target] if options.target else []),
        *(["--seed", str(options.seed)] if options.seed else []),
    ]
    print_lab(make_console(), data, result, again)
