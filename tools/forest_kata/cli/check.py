"""`check`: one verdict, or a row for each student of a class."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forest_kata.cli.options import add_run_options, whole_number
from forest_kata.course.stages import STAGES
from forest_kata.errors import KataError
from forest_kata.grading.intake import LAYOUTS


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: your own kata")
    add("--stage", choices=STAGES, metavar="ID", help="run one stage, locked or not")
    add_run_options(command)
    add("--out", type=Path, metavar="DIR", help="a class's results (default: grades/NAME)")
    add("--layout", choices=LAYOUTS, default="auto", help="whose files are whose (default: auto)")
    add("--jobs", type=whole_number(1, 1024), metavar="N", help="graded at once (default: cores)")


def run(options: Namespace) -> int:
    from forest_kata.cli.check_one import check_one
    from forest_kata.cli.target import own_target, read_paths, target_in

    if not options.paths:
        if options.out:
            raise KataError("--out is for a class. Give the path of its submissions too.")
        return check_one(own_target(options.solutions), options)
    download = read_paths(options.paths, options, options.layout)
    if download.is_class or options.out:
        from forest_kata.cli.check_class import check_class

        return check_class(download, options)
    return check_one(target_in(download.submissions[0], options.paths), options, download.note)
