"""The terminal, and how to put other people's text on it safely."""

import io
import sys
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.text import Text

from forest_kata.ui.plain import printable


def make_console(stderr: bool = False) -> Console:
    """A console that reads no markup, and escapes what its encoding cannot show."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def safe(text: str, style: str = "") -> Text:
    """Text whose control characters are shown instead of obeyed."""
    return Text(printable(text), style)


def step_line(label: str, command: str) -> Text:
    return Text.assemble((f"{label:<8}", "cyan"), safe(command, "bold"))


def glyph(console: Console, fancy: str, plain: str) -> str:
    return plain if console.options.ascii_only else fancy


def bar(console: Console, share: float, width: int, style: str = "green") -> Text:
    """A bar that needs neither colour nor Unicode to be read."""
    filled = max(round(share * width), share > 0)
    full, empty = glyph(console, "█", "#"), glyph(console, "·", ".")
    return Text.assemble((full * filled, style), (empty * (width - filled), "dim"))


def text_console(width: int, encoding: str = "utf-8") -> Console:
    return Console(
        file=io.TextIOWrapper(io.BytesIO(), encoding),
        width=width,
        color_system=None,
        markup=False,
        emoji=False,
        force_terminal=False,
        legacy_windows=False,
    )


def as_text(parts: Iterable[RenderableType], width: int, encoding: str = "utf-8") -> str:
    """Paragraphs as plain text, for a file."""
    console = text_console(width, encoding)
    with console.capture() as page:
        for part in parts:
            console.print(part)
            console.print()
    return "\n".join(line.rstrip() for line in page.get().splitlines()).rstrip()
