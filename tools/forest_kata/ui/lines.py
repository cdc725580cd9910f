"""Plain lines of text, for commands that should not wait for rich to load."""

import sys


def printable(text: str) -> str:
    """The text with its control characters shown instead of obeyed."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    encoding = sys.stdout.encoding or "ascii"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def one_line(text: str) -> str:
    """A name can hold line breaks, with which it could pose as another row."""
    return printable(" ".join(text.split()))
