"""The models behind the diagnoses must be wrong, tell apart, and have words."""

import re
from contextlib import closing

import pytest

from forest_kata.course.mistakes import catalogue
from forest_kata.course.paths import PACKAGE, SOLUTIONS, STAGE_TESTS
from forest_kata.course.stages import RULES, STAGES
from forest_kata.judge.diagnosis import LINEUPS
from forest_kata.judge.diagnosis.observe import observe
from forest_kata.judge.diagnosis.rivals import UNTELLING, answer
from forest_kata.learner.executor import Executor
from forest_kata.learner.learner import Learner
from forest_kata.learner.solution import read_solution

each_lineup = pytest.mark.parametrize("lineup", LINEUPS.values(), ids=[c.__name__ for c in LINEUPS])


@each_lineup
def test_the_unchanged_model_answers_as_the_reference_does(lineup):
    with closing(Executor()) as executor:
        seen = observe(Learner(read_solution(SOLUTIONS), [executor]), lineup.probes())
    assert [one.flaw for one in seen] == [None] * len(seen)
    assert [answer(lineup.right, one.case)[0] for one in seen] == [one.outcome for one in seen]


@each_lineup
def test_the_probes_tell_every_two_mistakes_apart(lineup):
    def signature(model):
        return tuple(answer(model, probe)[0] for probe in lineup.probes())

    names = {}
    for name, models in lineup.rivals.items():
        signatures = set(map(signature, models)) - {signature(lineup.right)}
        assert signatures, f"no probe shows {name}"
        for one in signatures:
            names.setdefault(one, set()).add(name)
    assert [alike for alike in names.values() if len(alike) > 1] == []
    assert set(lineup.rivals) <= {UNTELLING, *catalogue()}


def test_every_mistake_can_be_named_and_leads_to_hints():
    files = [*(PACKAGE / "judge").rglob("*.py"), *STAGE_TESTS.glob("*.py")]
    code = "".join(path.read_text("utf-8") for path in files)
    assert set(catalogue()) - set(re.findall(r'"(\w+)"', code)) == set()
    assert {mistake.rule for mistake in catalogue().values()} <= {None, *RULES}
    assert {len(each.hints) for each in [*RULES.values(), *STAGES.values()]} == {3}
