"""Tests rival explanations: which single changed rule reproduces what this code returned?"""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from forest_kata.judge.cases import Case
from forest_kata.judge.diagnosis.observe import CRASH, Observation, comparable
from forest_kata.learner.plain import Flattener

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
    suspects = [(name, model) for name, model in everyone if _fits(model, seen[0])]
    if exact := {name for name, model in suspects if all(_fits(model, one) for one in seen)}:
        return exact.pop() if len(exact) == 1 else None

    # There may be two mistakes at once. A rival that is never contradicted can be one of them,
    # provided that such rivals between them account for most of what goes wrong.
    ranked = sorted((len(_explained(model, seen)), name) for name, model in suspects)
    if not ranked or ranked[-1][0] < ENOUGH_AGREEMENTS or seen[0].outcome == CRASH:
        return None
    leaders = {name for count, name in ranked if count == ranked[-1][0]}
    explained = set().union(*(_explained(model, seen) for _, model in everyone))
    enough = ENOUGH_EXPLAINED * sum(one.flaw is not None for one in seen)
    return leaders.pop() if len(leaders) == 1 and len(explained) >= enough else None


def _explained(model: Model, seen: Sequence[Observation]) -> set[Case]:
    """The wrong answers that a model predicts, or none if it predicts one that was right."""
    if not all(_fits(model, one) for one in seen if not one.flaw):
        return set()
    return {one.case for one in seen if one.flaw and _fits(model, one)}


def _fits(model: Model, seen: Observation) -> bool:
    """Both give the same answer or, where the rules leave a choice, both give a right one."""
    same = outcome(model, seen.case) == seen.outcome
    return same or (not seen.flaw and _is_right(model, seen.case))


@lru_cache(maxsize=8192)
def outcome(model: Model, case: Case) -> Hashable:
    try:
        return comparable(_answer(model, case))
    except Exception:  # a model crashes where code with its mistake would
        return CRASH


@lru_cache(maxsize=8192)
def _is_right(model: Model, case: Case) -> bool:
    try:
        case.examine(Flattener().flatten(_answer(model, case)))
    except Exception:
        return False
    return True


def _answer(model: Model, case: Case) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return model(case)
