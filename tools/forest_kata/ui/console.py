"""The terminal, and how to put other people's text on it safely."""

import io
import sys
from collections.abc import Iterable
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

from forest_kata.ui.lines import printable

_LITERAL: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False}


def make_console(stderr: bool = False) -> Console:
    """A console that reads no markup, and escapes what its encoding cannot show."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return Console(stderr=stderr, **_LITERAL)


def safe(text: str, style: str = "") -> Text:
    """Text whose control characters are shown instead of obeyed."""
    return Text(printable(text), style)


class Pasteable(Text):
    """Text that must not be wrapped by us, because it is going to be copied."""


def print_paragraphs(console: Console, parts: Iterable[RenderableType]) -> None:
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Pasteable))
        console.print()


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
    """One that shows nothing, and keeps what is printed for export as text or HTML."""
    file = io.TextIOWrapper(io.BytesIO(), encoding, errors="replace")
    nowhere: dict[str, Any] = dict.fromkeys(
        ("force_terminal", "force_jupyter", "legacy_windows"), False
    )
    return Console(file=file, width=width, record=True, **nowhere, **_LITERAL)


def as_text(parts: Iterable[RenderableType], width: int, encoding: str = "utf-8") -> str:
    """Paragraphs as plain text, for a file."""
    console = text_console(width, encoding)
    print_paragraphs(console, parts)
    return "\n".join(line.rstrip() for line in console.export_text().splitlines()).rstrip()
