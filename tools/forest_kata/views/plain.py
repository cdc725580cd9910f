"""Plain lines of text, for commands that should not wait for rich to load."""

import sys
from pathlib import Path


def printable(text: str) -> str:
    """The text with its control characters shown instead of obeyed."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    encoding = sys.stdout.encoding or "ascii"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def short_path(path: str | Path) -> str:
    """Relative to the current folder when it lies inside, so that editors can open it."""
    path = Path(path)
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()
