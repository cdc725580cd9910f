"""`rubric`: the rules, points and costs in force."""

from argparse import Namespace
from pathlib import Path


def run(options: Namespace) -> int:
    from forest_kata.grading.settings import find_settings
    from forest_kata.ui.plain import say
    from forest_kata.ui.rubric import rubric_text

    say(rubric_text(find_settings(Path.cwd())))
    return 0
