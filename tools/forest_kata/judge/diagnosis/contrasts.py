"""Diagnoses that need no model of the mistake: change one thing, and see if the failure goes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forest_kata.judge.bonus.boosting import BoostCase
from forest_kata.judge.cases import Case, GrowCase, PredictCase, VoteCase
from forest_kata.judge.diagnosis.observe import Observation, observe
from forest_kata.judge.trees import SIDES, Tree, nodes
from forest_kata.learner.learner import Learner

REPEATS = 16
# What can be said when every wrong answer has one and the same kind of flaw.
_SYMPTOMS = {
    "leaf_tie": "leaf_tie_not_smaller",
    "leaf_label": "leaf_not_majority",
    "vote_tie": "vote_tie_not_smaller",
    "feature_tie": "tie_not_lowest",
    "midpoint": "threshold_not_midpoint",
    "needless_split": "splits_without_gain",
    "too_deep": "passes_max_depth",
    "not_a_list": "answers_not_a_list",
    "answer_count": "not_one_per_row",
}


def name_inconsistency(learner: Learner, case: Case, probes: Sequence[Case]) -> str | None:
    """Whether the answer depends on anything besides the arguments."""
    learner.forget()
    repeats = observe(learner, [case] * REPEATS)
    if repeats[0].flaw is None:
        wrong = [one.case for one in observe(learner, probes) if one.flaw]
        if all(_right_when_fresh(learner, again) for again in [case, case, *wrong[:REPEATS]]):
            return "remembers"
    outcomes = [one.outcome for one in repeats]
    if len(set(outcomes[REPEATS // 2 :])) > 1:
        return "random_answers"
    # State settles down after a few equal calls, which chance does not.
    return "remembers" if len(set(outcomes)) > 1 else None


def name_symptom(seen: Sequence[Observation]) -> str | None:
    flaws = [one.flaw for one in seen if one.flaw]
    return _SYMPTOMS.get(flaws[0]) if len(flaws) > 1 and len(set(flaws)) == 1 else None


def name_contrast(learner: Learner, seen: Sequence[Observation]) -> str | None:
    wrong = [one.case for one in seen if one.flaw]

    def cured_by(change: Callable[[Any], Case]) -> bool:
        return not any(one.flaw for one in observe(learner, [change(case) for case in wrong]))

    if not wrong:
        return None
    if isinstance(wrong[0], BoostCase) and cured_by(lambda case: replace(case, y=case.y / 1)):
        return "boost_integers"
    if not isinstance(wrong[0], PredictCase | GrowCase | VoteCase):
        return None
    if all(0 in _labels(case) for case in wrong) and cured_by(lambda c: _relabelled(c, 1)):
        return "label_zero"
    if cured_by(lambda case: _relabelled(case, 0)) or cured_by(lambda case: _relabelled(case, 1)):
        return "label_type"
    if isinstance(wrong[0], GrowCase) and cured_by(lambda c: replace(c, X=c.X.astype(float))):
        return "integer_data"
    if isinstance(wrong[0], GrowCase) and cured_by(GrowCase.ranked):
        return "depends_on_values"
    if isinstance(wrong[0], PredictCase) and all(one.outcome is None for one in seen if one.flaw):
        return "predict_sometimes_none"
    if isinstance(wrong[0], VoteCase) and not any(
        one.flaw for one in observe(learner, _row_by_row(wrong[0]))
    ):
        return "rows_interfere"
    return None


def _right_when_fresh(learner: Learner, case: Case) -> bool:
    learner.forget()
    return observe(learner, [case])[0].flaw is None


def _row_by_row(case: VoteCase) -> list[Case]:
    return [replace(case, X=row[None]) for row in case.X]


def _labels(case: Any) -> list[Any]:
    if isinstance(case, GrowCase):
        return sorted(set(case.y.tolist()))
    trees = case.trees if isinstance(case, VoteCase) else [case.tree]
    return sorted({node["value"] for tree in trees for _, node in nodes(tree) if "value" in node})


def _relabelled(case: PredictCase | GrowCase | VoteCase, start: int) -> Case:
    """The same case with its labels numbered in order."""
    numbers = {label: number for number, label in enumerate(_labels(case), start)}

    def renamed(tree: Tree) -> Tree:
        if "value" in tree:
            return {"value": numbers[tree["value"]]}
        return tree | {side: renamed(tree[side]) for side in SIDES}

    if isinstance(case, GrowCase):
        return replace(case, y=np.array([numbers[label] for label in case.y.tolist()]))
    if isinstance(case, VoteCase):
        return replace(case, trees=[renamed(tree) for tree in case.trees])
    return replace(case, tree=renamed(case.tree))
