"""`rubric`: the rules, points and costs in force."""

from argparse import Namespace
from pathlib import Path

from forest_kata.grading.settings import find_settings
from forest_kata.ui.lines import say
from forest_kata.ui.rubric import rubric_text


def run(options: Namespace) -> int:

    say(rubric_text(find_settings(Path.cwd())))
    return 0
