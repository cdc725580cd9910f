"""Tests rival explanations: which one wrong decision reproduces all that this code returns?"""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from forest_kata.exercises.common.case import Case, Failure
from forest_kata.exercises.common.observe import CRASH, Observation, comparable, observe
from forest_kata.runner.flattening import Flattener
from forest_kata.runner.program import Program

type Model = Callable[[Any], Any]
"""Answers a case as a solution with one particular bug would."""
type Cure = tuple[str, Callable[[Any], Sequence[Case]]]
"""A bug, and a change that takes its cause out of a case. It gives none if there is no cause."""
NO_NAME = ""
"""The name for behaviour that too many bugs share, such as crashing on everything."""
NEIGHBOURS = 8  # variants of the failing case, in case no probe resembles it
REPEATS = 16
# Probes live for ever, so their answers are worked out once. Other cases take theirs with them.
_ANSWERS: WeakKeyDictionary[Case, dict[Model, tuple[Hashable, bool]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Lineup:
    probes: Callable[[], Sequence[Case]]
    """Cases on which the rivals differ from the right answer, and from one another."""
    right: Model
    rivals: Mapping[str, Sequence[Model]]
    """By id in bugs.toml. One bug can show itself in several ways."""
    symptoms: Mapping[str, str] = field(default_factory=dict)
    """What can be said when every wrong answer has the same kind of failure."""
    cures: Sequence[Cure] = ()

    def name_bug(self, program: Program, failure: Failure) -> str | None:
        case = failure.case
        assert case is not None
        if inconsistent := self._name_inconsistency(program, case):
            return inconsistent
        seen = observe(program, [case, *islice(case.smaller(), NEIGHBOURS), *self.probes()])
        fitting = {
            name
            for name, models in self.rivals.items()
            if any(all(_fits(model, one) for one in seen) for model in models)
        }
        if len(fitting) == 1 and (name := fitting.pop()):
            return name
        wrong = [one for one in seen if one.wrong]
        kinds = {one.wrong for one in wrong}
        if len(wrong) > 1 and len(kinds) == 1 and kinds <= self.symptoms.keys():
            return self.symptoms[kinds.pop()]
        for name, cure in self.cures if wrong else ():
            changed = [cure(one.case) for one in wrong]
            if all(changed):
                cured = observe(program, [case for cases in changed for case in cases])
                if not any(one.wrong for one in cured):
                    return name
        return None

    def _name_inconsistency(self, program: Program, case: Case) -> str | None:
        """Whether the answer depends on anything besides the arguments."""

        def is_right_when_fresh(again: Case) -> bool:
            program.load_afresh()
            return not observe(program, [again])[0].wrong

        program.load_afresh()
        repeats = observe(program, [case] * REPEATS)
        if not repeats[0].wrong:
            wrong = [one.case for one in observe(program, self.probes()) if one.wrong]
            if all(map(is_right_when_fresh, [case, case, *wrong[:REPEATS]])):
                return "remembers"
        outcomes = [one.outcome for one in repeats]
        if len(set(outcomes[REPEATS // 2 :])) > 1:
            return "random_answers"
        # State settles down after a few equal calls, which chance does not.
        return "remembers" if len(set(outcomes)) > 1 else None


def answer(model: Model, case: Case) -> tuple[Hashable, bool]:
    """What a model does with a case, and whether that is right."""
    known = _ANSWERS.setdefault(case, {})
    if model not in known:
        known[model] = CRASH, False  # a model crashes where code with its bug would
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            value = model(case)
            known[model] = comparable(value), False
            known[model] = comparable(value), not case.fault(Flattener().flatten(value))
    return known[model]


def _fits(model: Model, seen: Observation) -> bool:
    """Both give the same answer or, where the rules leave a choice, both give a right one."""
    outcome, right = answer(model, seen.case)
    return outcome == seen.outcome or (right and not seen.wrong)
