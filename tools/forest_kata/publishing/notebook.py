"""Writes the kata as one notebook, from the lesson, the stubs and the course."""

import re
from collections.abc import Iterator

from forest_kata.course.paths import KIT, LESSON
from forest_kata.course.stages import EXERCISES, STAGES, Stage
from forest_kata.course.stubs import stub_parts
from forest_kata.formats import notebook_of

NAME = "forest-kata.ipynb"
_HOW = """\
# Forest Kata

Learn random forests by writing one. Work down the page, and run each code cell with Shift+Enter.
`check()` judges your functions as you last ran them, and `hint()` gives one more hint each time.
After a restart or a reload, run the cells again from the top. This notebook is your work: to keep
it or hand it in, save or download it."""
_INSTALL = """\
import importlib.util, subprocess, sys

if not importlib.util.find_spec("forest_kata"):
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", {source!r}])
    importlib.invalidate_caches()

"""


def notebook_file(install: str | None = None, kernel: str = "python3") -> bytes:
    """`install` is what pip should fetch where the kit is missing, as on Colab."""
    return notebook_of(_cells(install), kernel)


def _cells(install: str | None) -> Iterator[tuple[str, str]]:
    lesson = re.sub(r"\[([^\]]+)\]\([#\w.-]+\)", r"\1", (KIT / LESSON).read_text(encoding="utf-8"))
    opening, *sections = (part.strip() for part in re.split(r"(?m)^(?=## )", lesson))
    yield "markdown", "\n\n".join([_HOW, opening.split("\n\n")[-1]])
    first = _INSTALL.format(source=install) if install else ""
    yield "code", f"{first}from forest_kata.notebook import check, hint\n\n{_imports()}"
    for stage in STAGES.values():
        section = next((s for s in sections if s.startswith(f"## {stage.number}. ")), "")
        yield "markdown", f"{section or f'## {stage.title}'}\n\n{_task(stage)}"
        if _is_first(stage):
            yield "code", stub_parts(stage.exercise)[1]
        yield "code", f'check("{stage.id}")' if stage.bonus else "check()"
    yield from (("markdown", section) for section in sections if not section[3].isdigit())


def _is_first(stage: Stage) -> bool:
    return stage is next(each for each in STAGES.values() if each.exercise == stage.exercise)


def _task(stage: Stage) -> str:
    task = f"**{'Optional' if stage.bonus else 'Your turn'}.** {stage.task}"
    if _is_first(stage):
        return task
    return f"{task} If it needs a change, edit your cell above, run it again, and then `check()`."


def _imports() -> str:
    """All the stubs' imports, but for one another's functions, which share this one page."""
    lines = {line for exercise in EXERCISES for line in stub_parts(exercise)[0]}
    given = "from kata.given import "
    names = {
        name for line in lines if line.startswith(given) for name in line[len(given) :].split(", ")
    }
    others = sorted(line for line in lines if not line.startswith("from kata."))
    return "\n".join([*others, given + ", ".join(sorted(names))])
