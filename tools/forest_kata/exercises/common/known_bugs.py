"""The bugs that the kit has words for, from each exercise's bugs.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class KnownBug:
    id: str
    name: str
    """A few words, for a list of a class's bugs."""
    says: str
    why: str
    rule: str | None = None
    """The rule that it breaks. Without one, that of the first test that it fails."""
    hints: str | None = None
    """A topic under [hints] in course.toml, where its rule's hints would not fit."""
    slip: bool = False
    """It stops everything, and yet shows no misunderstanding."""
    vague: bool = False
    """It says little, so any name that the code's behaviour gives is better."""
    sure: bool = False
    """The edit that mends it says more than any behaviour could."""
    symptom: bool = False
    """Other bugs can hide behind it, so naming it does not account for the whole function."""


@cache
def known_bugs(function: str = "") -> dict[str, KnownBug]:
    """Every one, with the rule that it breaks when it is in `function`."""
    found = {}
    for file in sorted(Path(__file__).parents[1].glob("*/bugs.toml")):
        for key, entry in _entries(file).items():
            if isinstance(entry.get("rule"), dict):
                entry = {**entry, "rule": entry["rule"].get(function)}
            found[key] = KnownBug(key, **entry)
    return found


@cache
def _entries(file: Path) -> dict[str, dict[str, Any]]:
    return tomllib.loads(file.read_text(encoding="utf-8"))
