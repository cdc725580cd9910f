"""The instructor's choices, from `[tool.forest-kata]` in pyproject.toml."""

import math
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from forest_kata.course.paths import KIT
from forest_kata.course.stages import RULES, STAGES
from forest_kata.errors import KataError
from forest_kata.grading.marks import Rubric
from forest_kata.runner.calls import Limits

MAX_ANSWER_BYTES = 4_000_000
_DEFAULTS: dict[str, Any] = {
    "count-bonus": False,
    "call-seconds": Limits.seconds,
    "submission-seconds": 200,
    "megabytes": Limits.megabytes,
    "edit-hints": True,
    "late-penalty": 0,
    "due": None,
    "points": {},
}


@dataclass(frozen=True)
class Settings:
    rubric: Rubric
    limits: Limits
    edit_hints: bool
    late_penalty: float
    due: datetime | None
    section: dict[str, Any]
    """As it was written."""
    file: Path | None


def find_settings(start: Path, avoid: Sequence[Path] = ()) -> Settings:
    """From the nearest pyproject.toml that has the section, or else from the kit's own.

    A file within `avoid` is a student's, and must not choose their points or limits.
    """
    theirs = [path.resolve() for path in avoid]
    near = (f for f in (start, *start.parents) if not any(map(f.resolve().is_relative_to, theirs)))
    for folder in (*near, KIT):
        file = folder / "pyproject.toml"
        try:
            text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
            tools = tomllib.loads(text).get("tool", {})
            for name in tools.keys() - {"forest-kata"}:
                if re.sub(r"[\W_]", "", name.lower()) == "forestkata":
                    raise ValueError(f"[tool.{name}] must be spelled [tool.forest-kata].")
            if "forest-kata" in tools:
                return settings_from(tools["forest-kata"], file)
        except ValueError as error:
            raise KataError(f"{file}: {error}") from None
    return settings_from({})


def settings_from(section: dict[str, Any], file: Path | None = None) -> Settings:
    _check_keys(section, _DEFAULTS, "[tool.forest-kata]")
    chosen = _DEFAULTS | section
    _check_keys(chosen["points"], RULES, "[tool.forest-kata.points]")
    if not isinstance(chosen["edit-hints"], bool):
        raise ValueError("edit-hints must be true or false.")
    if (due := chosen["due"]) is not None and (not isinstance(due, datetime) or due.tzinfo):
        raise ValueError("due must be written like 2027-03-01 23:59:00, with no quotes or zone.")
    points = {rule: _number(chosen["points"], rule, 0) for rule in chosen["points"]}
    limits = Limits(
        seconds=_number(chosen, "call-seconds", 0.1),
        megabytes=int(_number(chosen, "megabytes", 100)),
        total_seconds=_number(chosen, "submission-seconds", 0.1),
        answer_bytes=MAX_ANSWER_BYTES,
    )
    rubric = Rubric.of(_bonus(chosen["count-bonus"]), points)
    penalty = _number(chosen, "late-penalty", 0)
    return Settings(rubric, limits, chosen["edit-hints"], penalty, due, section, file)


def _bonus(choice: Any) -> list[str]:
    optional = [stage.id for stage in STAGES.values() if stage.bonus]
    if isinstance(choice, bool):
        return [stage for stage in optional if choice and not STAGES[stage].counted_by_name]
    if not isinstance(choice, list) or any(stage not in optional for stage in choice):
        raise ValueError(f"count-bonus must be true, false or a list out of {optional}.")
    return choice


def _check_keys(table: Any, known: dict[str, Any], title: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{title} must be a table.")
    if unknown := sorted(table.keys() - known.keys()):
        raise ValueError(f"{title} has no key {unknown[0]}. Its keys are: {', '.join(known)}.")


def _number(table: dict[str, Any], key: str, lowest: float) -> float:
    value: float = table[key]
    if type(value) not in (int, float) or not lowest <= value < math.inf:
        raise ValueError(f"{key} must be a number, {lowest} or more.")
    return value
