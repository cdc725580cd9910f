"""Names a mistake from what the code does, never from its text.

A wrong diagnosis is worse than none, so every step here may give up.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from forest_kata.course.mistakes import Diagnosis, catalogue
from forest_kata.judge.cases import Case, GrowCase, PredictCase, VoteCase
from forest_kata.judge.diagnosis import bonus_rivals, grow_rivals, predict_rivals, vote_rivals
from forest_kata.judge.diagnosis.accidents import name_accident, name_exception
from forest_kata.judge.diagnosis.contrasts import name_contrast, name_inconsistency, name_symptom
from forest_kata.judge.diagnosis.observe import Inconclusive, observe
from forest_kata.judge.diagnosis.rivals import Lineup, name_rival
from forest_kata.judge.diagnosis.subsets import name_subset_mistake
from forest_kata.judge.examiner import Examiner, Mistake

NEIGHBOURS = 8  # variants of the failing case, in case no probe resembles it
LINEUPS: dict[type[Case], Lineup] = {
    PredictCase: predict_rivals.LINEUP,
    GrowCase: grow_rivals.LINEUP,
    VoteCase: vote_rivals.LINEUP,
    **bonus_rivals.LINEUPS,
}


def diagnose(mistake: Mistake, examiner: Examiner) -> Diagnosis | None:
    with suppress(Inconclusive):
        if name := _name(mistake, examiner):
            return catalogue(mistake.call.function)[name]
    return None


def _name(mistake: Mistake, examiner: Examiner) -> str | None:
    accident, case = mistake.reply.accident, mistake.case
    if accident and ((plain := name_accident(accident)) or accident.kind != "exception"):
        return plain
    if mistake.kind in catalogue(mistake.call.function):
        return mistake.kind
    name = None
    if isinstance(case, GrowCase) and case.max_features:
        if without_subsets := examiner.mistake_on(replace(case, max_features=None)):
            return _name(without_subsets, examiner)
        name = name_subset_mistake(examiner.learner, case, mistake.kind)
        # A mistake that has nothing to do with subsets may have shown first with one.
        if name is None and (general := examiner.mistake_on(*LINEUPS[GrowCase].probes())):
            return _name(general, examiner)
    elif isinstance(case, GrowCase) and _right_without_rng(case, examiner):
        name = "rng_without_subsets"
    elif case and (lineup := LINEUPS.get(type(case))):
        name = _investigate(case, lineup, examiner)
    return name or (name_exception(accident, mistake.call) if accident else None)


def _right_without_rng(case: GrowCase, examiner: Examiner) -> bool:
    alternating = [case, replace(case, seed=None)] * 8
    seen = observe(examiner.learner, alternating) if case.seed is not None else []
    return bool(seen) and [one.flaw is None for one in seen] == [False, True] * 8


def _investigate(case: Case, lineup: Lineup, examiner: Examiner) -> str | None:
    learner = examiner.learner
    if inconsistent := name_inconsistency(learner, case, lineup.probes()):
        return inconsistent
    seen = observe(learner, [case, *islice(case.smaller(), NEIGHBOURS), *lineup.probes()])
    return name_rival(seen, lineup) or name_symptom(seen) or name_contrast(learner, seen)
