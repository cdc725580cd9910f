"""Tests rival explanations: which single changed rule reproduces what this code returned?"""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from forest_kata.judge.cases import Case
from forest_kata.judge.diagnosis.observe import CRASH, Observation, comparable

Model = Callable[[Any], Any]
"""Answers a case as a solution with one particular mistake would."""
ENOUGH_AGREEMENTS = 3
ENOUGH_EXPLAINED = 0.75


@dataclass(frozen=True)
class Lineup:
    probes: Callable[[], Sequence[Case]]
    """Cases on which the rivals differ from the right answer, and from one another."""
    right: Model
    rivals: Mapping[str, Sequence[Model]]
    """By id in mistakes.toml. One mistake can show itself in several ways."""


def name_rival(seen: Sequence[Observation], lineup: Lineup) -> str | None:
    """`seen` starts with the failing case, which any explanation has to reproduce."""
    everyone = [(name, model) for name, models in lineup.rivals.items() for model in models]
    suspects = [(name, model) for name, model in everyone if _agrees(model, seen[0])]
    if exact := {name for name, model in suspects if all(_agrees(model, one) for one in seen)}:
        return exact.pop() if len(exact) == 1 else None

    # There may be two mistakes at once. A rival that is never contradicted can be one of them,
    # provided that such rivals between them account for most of what goes wrong.
    ranked = sorted((len(_explained(model, seen, lineup)), name) for name, model in suspects)
    if not ranked or ranked[-1][0] < ENOUGH_AGREEMENTS or seen[0].outcome == CRASH:
        return None
    leaders = {name for count, name in ranked if count == ranked[-1][0]}
    explained = set().union(*(_explained(model, seen, lineup) for _, model in everyone))
    wrong = sum(one.flaw is not None for one in seen)
    return (
        leaders.pop() if len(leaders) == 1 and len(explained) >= ENOUGH_EXPLAINED * wrong else None
    )


def _explained(model: Model, seen: Sequence[Observation], lineup: Lineup) -> set[Case]:
    """The wrong answers that a model predicts, or none if it predicts one that was right."""
    explained = set()
    for one in seen:
        if _agrees(model, one):
            explained |= {one.case} if one.flaw else set()
        elif not one.flaw and outcome(model, one.case) != outcome(lineup.right, one.case):
            return set()
    return explained


def _agrees(model: Model, seen: Observation) -> bool:
    return outcome(model, seen.case) == seen.outcome


@lru_cache(maxsize=8192)
def outcome(model: Model, case: Case) -> Hashable:
    try:
        with warnings.catch_warnings(action="ignore"):
            return comparable(model(case))
    except Exception:  # a model crashes where code with its mistake would
        return CRASH
