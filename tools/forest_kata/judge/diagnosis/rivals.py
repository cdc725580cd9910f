"""Tests rival explanations: which single changed rule reproduces what this code returned?"""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from forest_kata.judge.cases import Case
from forest_kata.judge.diagnosis.observe import CRASH, Observation, comparable
from forest_kata.learner.plain import Flattener

Model = Callable[[Any], Any]
"""Answers a case as a solution with one particular mistake would."""
ENOUGH_AGREEMENTS = 3
ENOUGH_EXPLAINED = 0.75
UNTELLING = ""
"""The name for behaviour that too many mistakes share, such as crashing on everything."""
# Probes live for ever, so their answers are worked out once. Other cases take theirs with them.
_ANSWERS: WeakKeyDictionary[Case, dict[Model, tuple[Hashable, bool]]] = WeakKeyDictionary()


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
    outcome, right = answer(model, seen.case)
    return outcome == seen.outcome or (right and not seen.flaw)


def answer(model: Model, case: Case) -> tuple[Hashable, bool]:
    """What a model does with a case, and whether that is right."""
    known = _ANSWERS.setdefault(case, {})
    if model not in known:
        known[model] = CRASH, False  # a model crashes where code with its mistake would
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            known[model] = comparable(value := model(case)), False
            case.examine(Flattener().flatten(value))
            known[model] = known[model][0], True
    return known[model]
