"""Shows the checker's screens under a notebook's cell."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from IPython.display import DisplayHandle
from rich.console import RenderableType

from forest_kata.checking.report import Report
from forest_kata.ui.console import safe, step_line, text_console
from forest_kata.ui.fitting import whole
from forest_kata.ui.hints import next_hints, problem_summary
from forest_kata.ui.report import report_paragraphs
from forest_kata.ui.target import Target

# The class keeps Jupyter from typesetting a learner's $ signs.
_HTML = '<pre class="tex2jax_ignore" style="font-family:monospace;line-height:1.2">{code}</pre>'


class Output:
    """One block of output. Showing something replaces what it held."""

    def __init__(self) -> None:
        self._console = text_console(80)
        self._handle: Any = None

    def say(self, text: str) -> None:
        self._show([safe(text)])

    def report(self, report: Report) -> None:
        target = Target(report.solution, None, in_notebook=True)
        steps = [step_line("Stuck?", "hint()")] if report.problem else []
        paragraphs = report_paragraphs(self._console, report, target, [report.in_hand or ""])
        self._show([*whole(paragraphs), *steps])

    def hint(self, report: Report, folder: Path) -> None:
        if (bug := report.next_bug) is None:
            return self.say("It all passes, so there is nothing to hint at.")
        hints, has_more = next_hints(folder, bug)
        more = [safe("For more, run hint() again.", "dim")] if has_more else []
        return self._show([problem_summary(bug), *hints, *more])

    def _show(self, parts: Iterable[RenderableType]) -> None:
        for number, part in enumerate(parts):
            self._console.line(min(number, 1))
            self._console.print(part)
        shown = {
            "text/plain": self._console.export_text(clear=False),
            "text/html": self._console.export_html(code_format=_HTML, inline_styles=True),
        }
        if self._handle is None:
            self._handle = DisplayHandle()  # type: ignore[no-untyped-call]
            self._handle.display(shown, raw=True)
        else:
            self._handle.update(shown, raw=True)
