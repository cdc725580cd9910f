"""`check`: one verdict, or a row for each student of a class."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from forest_kata.cli.options import add_run_options, decimal, whole_number
from forest_kata.course.stages import STAGES
from forest_kata.errors import KataError
from forest_kata.grading.intake import LAYOUTS


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: your own kata")
    add("--stage", choices=STAGES, metavar="ID", help="run one stage, locked or not")
    add_run_options(command)
    command.set_defaults(seed=None)  # a folder of results keeps its own
    add("--out", type=Path, metavar="DIR", help="a class's results (default: grades/NAME)")
    add("--layout", choices=LAYOUTS, default="auto", help="whose files are whose (default: auto)")
    add("--jobs", type=whole_number(1, 1024), metavar="N", help="graded at once (default: cores)")
    add = command.add_argument_group("handing marks back").add_argument
    add("--gradebook", type=Path, metavar="EXPORT.csv", help="the platform's sheet, to fill in")
    add("--column", metavar="NAME", help="its column for the marks, if that is unclear")
    add(
        "--out-of",
        type=decimal(0.01, 10**6),
        metavar="N",
        help="that column's maximum, if it gives none",
    )
    add(
        "--match",
        type=_match,
        action="append",
        default=[],
        metavar="ID=THEIRS",
        help="a student's id in the sheet, or a group's ids with commas between; it is remembered",
    )


def _match(text: str) -> tuple[str, list[str]]:
    ours, _, theirs = text.rpartition("=")
    if not ours:
        raise ArgumentTypeError("must be like 1234=jsmith, or 1234=jsmith,mlopez for a group")
    return ours, [id.strip() for id in theirs.split(",") if id.strip()]


def run(options: Namespace) -> int:
    from forest_kata.cli.check_one import check_one
    from forest_kata.cli.target import own_target, read_paths, target_in
    from forest_kata.ui.progress import progress_bar

    if (options.column or options.out_of or options.match) and not options.gradebook:
        raise KataError("--column, --out-of and --match go with --gradebook EXPORT.csv")
    if not options.paths:
        if options.out or options.gradebook:
            raise KataError(
                "--out and --gradebook are for a class. Give its submissions' path too."
            )
        return check_one(own_target(options.solutions, options.unconfined), options)
    with progress_bar("Reading"):
        download = read_paths(options.paths, options.solutions, options.layout)
    if download.is_class or options.out or options.gradebook:
        from forest_kata.cli.check_class import check_class

        return check_class(download, options)
    target = target_in(download.submissions[0], options.paths, options.unconfined, options.layout)
    return check_one(target, options, download.note)
