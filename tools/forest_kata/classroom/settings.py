"""The instructor's choices, from `[tool.forest-kata]` in pyproject.toml."""

import math
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from forest_kata.course.paths import KIT
from forest_kata.course.stages import RULES, STAGES, Rule
from forest_kata.errors import KataError
from forest_kata.learner.limits import Limits

MAX_ANSWER_BYTES = 4_000_000
_DEFAULTS: dict[str, Any] = {
    "count-bonus": False,
    "call-seconds": Limits.seconds,
    "submission-seconds": 200,
    "megabytes": Limits.megabytes,
    "points": {},
}


@dataclass(frozen=True)
class Settings:
    points: dict[str, float]
    """For each rule that counts."""
    limits: Limits
    file: Path | None = field(default=None, compare=False)

    @property
    def rules(self) -> list[Rule]:
        return [RULES[rule] for rule in self.points]

    @property
    def max_score(self) -> float:
        return tidy(sum(self.points.values()))


def tidy(points: float) -> float:
    """Without the noise of adding floats, and without ".0"."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def find_settings(start: Path) -> Settings:
    """From the nearest pyproject.toml that has the section, or else from the kit's own."""
    for folder in (start, *start.parents, KIT):
        file = folder / "pyproject.toml"
        try:
            text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
            if (section := tomllib.loads(text).get("tool", {}).get("forest-kata")) is not None:
                return settings_from(section, file)
        except ValueError as error:
            raise KataError(f"{file}: {error}") from None
    return settings_from({})


def settings_from(section: dict[str, Any], file: Path | None = None) -> Settings:
    _check_keys(section, _DEFAULTS, "[tool.forest-kata]")
    chosen = _DEFAULTS | section
    _check_keys(chosen["points"], RULES, "[tool.forest-kata.points]")
    if not isinstance(chosen["count-bonus"], bool):
        raise ValueError("count-bonus must be true or false.")
    defaults = {
        rule.id: rule.points
        for stage in STAGES.values()
        for rule in stage.rules
        if chosen["count-bonus"] or not stage.bonus
    }
    points = {rule: _number(defaults | chosen["points"], rule, 0) for rule in defaults}
    limits = Limits(
        seconds=_number(chosen, "call-seconds", 0.1),
        megabytes=int(_number(chosen, "megabytes", 100)),
        total_seconds=_number(chosen, "submission-seconds", 0.1),
        answer_bytes=MAX_ANSWER_BYTES,
    )
    return Settings(points, limits, file)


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
