"""What is wrong with a value that a learner's function returned."""

import reprlib
from typing import Any

from forest_kata.judge.results import Evidence

_brief = reprlib.Repr()
_brief.maxlevel, _brief.maxdict, _brief.maxlist, _brief.maxother = 3, 5, 12, 60


class Flaw(Exception):
    def __init__(self, kind: str, message: str, evidence: Evidence | None = None) -> None:
        """`kind` is an id from mistakes.toml wherever the flaw is its own diagnosis."""
        super().__init__(message)
        self.kind, self.message, self.evidence = kind, message, evidence or Evidence()


def brief(value: Any) -> str:
    return _brief.repr(value)


def is_label(value: Any) -> bool:
    return isinstance(value, int | float | str)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
