"""The models behind the diagnoses must be wrong, tell apart, and have words."""

import re

import pytest

from forest_kata.course.mistakes import catalogue
from forest_kata.course.paths import PACKAGE
from forest_kata.course.stages import RULES, STAGES
from forest_kata.judge.diagnosis import LINEUPS
from forest_kata.judge.diagnosis.rivals import outcome
from forest_kata.learner.plain import Flattener

each_lineup = pytest.mark.parametrize("lineup", LINEUPS.values(), ids=[c.__name__ for c in LINEUPS])


@each_lineup
def test_the_unchanged_model_is_right(lineup):
    for probe in lineup.probes():
        probe.examine(Flattener().flatten(lineup.right(probe)))


@each_lineup
def test_the_probes_tell_every_two_mistakes_apart(lineup):
    def signature(model):
        return tuple(outcome(model, probe) for probe in lineup.probes())

    names = {}
    for name, models in lineup.rivals.items():
        signatures = set(map(signature, models)) - {signature(lineup.right)}
        assert signatures, f"no probe shows {name}"
        for one in signatures:
            names.setdefault(one, set()).add(name)
    assert [alike for alike in names.values() if len(alike) > 1] == []
    assert set(lineup.rivals) <= set(catalogue())


def test_every_mistake_can_be_named_and_leads_to_hints():
    code = "".join(path.read_text("utf-8") for path in (PACKAGE / "judge").rglob("*.py"))
    assert set(catalogue()) - set(re.findall(r'"(\w+)"', code)) == set()
    assert {mistake.rule for mistake in catalogue().values()} <= {None, *RULES}
    assert {len(each.hints) for each in [*RULES.values(), *STAGES.values()]} == {3}
