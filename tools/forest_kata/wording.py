"""Puts counts and values into short words."""

import reprlib

_brief = reprlib.Repr()
_brief.maxlevel, _brief.maxdict, _brief.maxlist, _brief.maxother = 3, 5, 12, 60
brief = _brief.repr


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def number(value: float) -> str:
    """As short as it can be without becoming another number."""
    return repr(value).removesuffix(".0")
