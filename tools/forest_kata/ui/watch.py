"""The full-screen view of `watch`: the checker's report between a banner and a line of keys."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from forest_kata.checking.report import Report
from forest_kata.course.stages import STAGES
from forest_kata.ui.console import glyph, safe
from forest_kata.ui.fitting import DETAIL, MUST, SPARE, Paragraph, Piece, ScreenLine, fitted
from forest_kata.ui.next_steps import next_steps
from forest_kata.ui.report import report_paragraphs, stage_cell
from forest_kata.ui.target import Target


@dataclass
class WatchScreen:
    console: Console
    target: Target
    report: Report | None = None
    checking: bool = True
    passed: list[str] = field(default_factory=list)
    """The stages that the latest save got past."""
    hints: Sequence[Text] = ()
    """The last of these is shown."""
    listing: bool = False
    error: str = ""
    scroll: int = 0
    banner: RenderableType | None = None
    instead_of_result: str = ""
    """A text that keeps the race's winner from a dojo, until they ask."""
    keys: str = "h hint  l list  r rerun  q quit"

    def __enter__(self) -> Self:
        self._lock = threading.RLock()
        self._size = self.console.size
        self._body: list[list[tuple[int, list[ScreenLine]]]] = []
        self._live = Live(console=self.console, screen=True, auto_refresh=False)
        self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def update(self, **changes: Any) -> None:
        with self._lock:
            changed = {name for name, new in changes.items() if getattr(self, name) != new}
            if changes and not changed:
                return
            vars(self).update(changes)
            self._size = self.console.size
            # Rendering the report takes as long as a tenth of a check, so it is kept.
            if not changes or changed - {"checking", "scroll", "banner"}:
                self._body = [
                    [(rank, self._lines(p)) for rank, p in each] for each in self._paragraphs()
                ]
            self._live.update(self._page(), refresh=True)

    def scroll_by(self, lines: int) -> None:
        self.update(scroll=max(0, self.scroll + lines))

    def fit(self) -> None:
        if self.console.size != self._size:
            self.update()

    def _page(self) -> RenderableType:
        top = self._lines(self.banner) if self.banner else []
        room = max(1, self._size.height - len(top) - 1)
        body = fitted(self._body, room)
        self.scroll = min(self.scroll, max(0, len(body) - room))
        shown = body[self.scroll : self.scroll + room]
        footer = self._footer(more=len(body) > self.scroll + room)
        return Group(SegmentLines(top + shown + [[]] * (room - len(shown)), new_lines=True), footer)

    def _lines(self, part: RenderableType) -> list[ScreenLine]:
        return self.console.render_lines(part, pad=False)

    def _paragraphs(self) -> Iterator[Paragraph]:
        if self.error:
            yield [Piece(MUST, safe(self.error, "red"))]
        elif self.report and self.listing:
            yield [Piece(MUST, self._list(self.report))]
        elif self.report:
            stages, *rest = report_paragraphs(self.console, self.report, self.target, self.passed)
            yield stages
            if self.passed:
                tick = glyph(self.console, "✓", "+")
                names = ", ".join(f"{STAGES[stage].number} ({stage})" for stage in self.passed)
                yield [Piece(MUST, Text(f"{tick} You passed stage {names}!", "bold green"))]
            if self.instead_of_result and self.report.statistics and not self.report.problem:
                yield [Piece(MUST, Text(self.instead_of_result, "bold yellow"))]
                return
            yield from rest
            yield [Piece(MUST, hint) for hint in self.hints[-1:]]
            steps = next_steps(self.report, self.target, watching=True)
            is_stuck = self.report.problem and not self.report.problem.failure.not_started
            yield [Piece(SPARE if is_stuck else DETAIL, steps)] if steps else []

    def _list(self, report: Report) -> RenderableType:
        grid = Table.grid(padding=(0, 2))
        for result in report.stages:
            stage = STAGES[result.id]
            grid.add_row(stage_cell(self.console, result), stage.title, f"kata/{stage.exercise}.py")
        return grid

    def _footer(self, more: bool) -> Text:
        state = "Checking..." if self.checking else "Save to recheck."
        footer = Text(f"{state:<18}{self.keys}", "reverse", no_wrap=True, overflow="crop")
        if more:
            footer.append(f"  {glyph(self.console, '↓', 'v')} more", "bold")
        footer.truncate(self._size.width - 1, pad=True)
        return footer
