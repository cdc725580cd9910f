"""The words for each mistake that the judge can name, from mistakes.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Diagnosis:
    id: str
    name: str
    """A few words, for a list of a class's mistakes."""
    says: str
    why: str
    rule: str | None = None
    """The rule that it breaks. An accident such as an endless loop has none of its own."""


@cache
def catalogue(function: str = "") -> dict[str, Diagnosis]:
    """Every mistake, with the rule that it breaks when `function` makes it."""
    text = Path(__file__).with_name("mistakes.toml").read_text(encoding="utf-8")
    entries = tomllib.loads(text)
    for entry in entries.values():
        if isinstance(entry.get("rule"), dict):
            entry["rule"] = entry["rule"].get(function)
    return {key: Diagnosis(key, **entry) for key, entry in entries.items()}
