"""`lab`: experiments on the forests that somebody's code grows."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.cli.options import add_run_options, whole_number

BUNDLED = ("breast-cancer", "wine", "digits")
DATA_NAMES = ", ".join(("twins", "sparse", *BUNDLED))
MAX_FEATURES, MAX_TREES, MAX_DRAWS = 1000, 5000, 500


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("path", nargs="?", type=Path, metavar="PATH", help="default: your kata")
    add(
        "--features",
        type=whole_number(1, MAX_FEATURES),
        metavar="K",
        help="features per split (default: the square root of their number)",
    )
    add("--trees", type=whole_number(1, MAX_TREES), default=100, metavar="T", help="default: 100")
    add("--data", default="twins", help=f"{DATA_NAMES}, or a CSV file (default: twins)")
    add("--target", metavar="COLUMN", help="the column of the CSV file to predict")
    add("--out", type=Path, metavar="FILE", help="the CSV file for --predict to write")
    add = command.add_mutually_exclusive_group().add_argument
    add("--sweep", action="store_true", help="try every number of features per split")
    add(
        "--draws",
        type=whole_number(1, MAX_DRAWS),
        metavar="N",
        help="race bagging on N other draws of twins or sparse",
    )
    add("--html", type=Path, metavar="FILE", help="write a page with sliders and charts")
    add("--predict", type=Path, metavar="NEW", help="label the rows of another CSV file")
    add_run_options(command)


def run(options: Namespace) -> int:
    from forest_kata.cli.lab_run import run_lab

    return run_lab(options)
