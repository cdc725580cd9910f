"""`nox -s pictures`: makes the pictures in docs/images from real output."""

import io
import os
import re
import subprocess

from rich.console import Console
from rich.text import Text

from forest_kata.course.paths import KIT, LESSON

from .bench.measure import CHECKER, solved_workspace
from .page_picture import draw_page_picture

IMAGES = KIT / "docs" / "images"


def checker_picture(name: str, old: str = "", new: str = "", until: str = "Try it") -> None:
    """The checker's screen for the reference, with one edit to its `grow`."""
    with solved_workspace() as workspace:
        grow = workspace / "kata" / "grow.py"
        grow.write_text(grow.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        terminal = os.environ | {"FORCE_COLOR": "1", "COLUMNS": "80", "TERM": "xterm"}
        done = subprocess.run([*CHECKER, "check"], cwd=workspace, env=terminal, capture_output=True)
    screen = Text.from_ansi(done.stdout.decode())
    screen = screen[: screen.plain.index(until)]
    screen.rstrip()
    console = Console(file=io.StringIO(), record=True, width=80)
    console.print(screen)
    console.save_svg(str(IMAGES / name), title="Forest Kata", unique_id="kata")


def lesson_picture() -> None:
    """The lab's decision regions. As text, since a workspace has the lesson but no images."""
    terminal = os.environ | {"COLUMNS": "80", "PYTHONIOENCODING": "utf-8"}
    command = [*CHECKER, "lab", "--solutions", "--features", "1"]
    screen = subprocess.check_output(command, env=terminal, encoding="utf-8")
    picture = re.compile(r"^One tree .*?^Across: .*?$", re.MULTILINE | re.DOTALL)
    [drawn] = picture.findall(re.sub(r" +\n", "\n", screen))
    lesson = KIT / LESSON
    lesson.write_text(picture.sub(drawn, lesson.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    checker_picture("checker.svg", "splits[j][1])", "(splits[j][1], j))")
    checker_picture("forests.svg", until="Quiz")
    lesson_picture()
    draw_page_picture(IMAGES / "lab.png")
