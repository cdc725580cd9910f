"""The course as course.toml declares it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forest_kata.course.paths import STAGE_TESTS


@dataclass(frozen=True)
class Rule:
    """One thing that a function must do. Tests, hints and points all hang on rules."""

    id: str
    stage: str
    function: str
    title: str
    points: float
    hints: tuple[str, ...]


@dataclass(frozen=True)
class Stage:
    id: str
    number: int
    title: str
    task: str
    exercise: str
    """The file in kata/ to edit, without ".py"."""
    functions: tuple[str, ...]
    """The functions that its tests call."""
    hints: tuple[str, ...]
    rules: tuple[Rule, ...]
    bonus: bool = False
    counted_by_name: bool = False
    """Whether `count-bonus` has to name it, as `true` would change an existing course's total."""
    offered_after: str = ""
    """If set, it is never locked, and is suggested once that stage has passed."""

    @property
    def combines(self) -> bool:
        """Whether it only tries the earlier stages' functions again, together."""
        return len(self.functions) > 1 and not self.bonus

    @property
    def builds_on(self) -> set[str]:
        """The functions for which a grader supplies the reference, if they are broken."""
        return set(CORE_FUNCTIONS if self.bonus else CORE[0].functions)

    @property
    def anchor(self) -> str:
        """Of its section in the lesson."""
        return f"{self.number}-{self.id}"

    @property
    def tests(self) -> Path:
        return STAGE_TESTS / f"test_{self.number:02}_{self.id}.py"


def _stage(number: int, entry: dict[str, Any]) -> Stage:
    first = entry["functions"][0]
    rules = tuple(
        Rule(name, entry["id"], **{"function": first, **rule, "hints": tuple(rule["hints"])})
        for name, rule in entry["rules"].items()
    )
    lists = {key: tuple(entry[key]) for key in ("functions", "hints")}
    return Stage(**{**entry, **lists, "number": number, "rules": rules})


_COURSE = tomllib.loads(Path(__file__).with_name("course.toml").read_text(encoding="utf-8"))

STAGES = {entry["id"]: _stage(n, entry) for n, entry in enumerate(_COURSE["stage"], start=1)}
CORE = tuple(stage for stage in STAGES.values() if not stage.bonus)
CORE_FUNCTIONS = tuple(dict.fromkeys(function for stage in CORE for function in stage.functions))
RULES = {rule.id: rule for stage in STAGES.values() for rule in stage.rules}
# Each function's file is that of the first stage to call it.
EXERCISE_OF = {
    function: stage.exercise for stage in reversed(STAGES.values()) for function in stage.functions
}
HELPERS = ("gini", "best_split", "majority")
"""Those in given.py. A learner's own are part of the function that uses them."""
STANDING_ALONE = EXERCISE_OF.keys() - HELPERS
EXERCISES = tuple(dict.fromkeys(stage.exercise for stage in STAGES.values()))

HINTS: dict[str, tuple[str, ...]] = {
    **{topic: tuple(hints) for topic, hints in _COURSE["hints"].items()},
    **{f"stage {stage.id}": stage.hints for stage in STAGES.values()},
    **{rule.id: rule.hints for rule in RULES.values()},
}


def prerequisites(stage: Stage) -> tuple[Stage, ...]:
    """The stages that unlock this one: the core before it, so a bonus never locks another."""
    return () if stage.offered_after else tuple(s for s in CORE if s.number < stage.number)
