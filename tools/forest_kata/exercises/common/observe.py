"""Runs a learner's function on probe cases, and records what it did in a comparable form."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.program import Program

CRASH = ("crash",)


class Inconclusive(Exception):
    """The code hung or died on a probe, so probing on would take too long."""


@dataclass(frozen=True)
class Observation:
    case: Case
    outcome: Hashable
    wrong: str
    """The kind of failure. Empty if the answer was right."""


def replies_to(program: Program, calls: Sequence[Call]) -> list[Reply]:
    """One reply for every call, carrying on after exceptions."""
    replies: list[Reply] = []
    while len(replies) < len(calls):
        replies += program.run(calls[len(replies) :])
        if (crash := replies[-1].crash) and (crash.fatal or crash.loading):
            raise Inconclusive
    return replies


def observe(program: Program, cases: Sequence[Case]) -> list[Observation]:
    return list(map(_observation, cases, replies_to(program, [case.call() for case in cases])))


def comparable(value: Any) -> Hashable:
    """Equal for answers that differ only in types, extra keys or the last digit of a float."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        keys = ("value",) if "value" in value else ("feature", "threshold", "left", "right")
        return tuple((key, comparable(value.get(key))) for key in keys)
    if isinstance(value, list | tuple):
        return tuple(map(comparable, value))
    if isinstance(value, float) and not value.is_integer():
        return float(f"{value:.13g}") if value == value else "nan"
    hashable: Hashable = value
    return hashable


def _observation(case: Case, reply: Reply) -> Observation:
    if reply.crash:
        return Observation(case, CRASH, "crash")
    fault = case.fault(reply.value)
    return Observation(case, comparable(reply.value), fault.kind if fault else "")
