"""The models behind the diagnoses must be wrong, tell apart, and have words."""

import re
from contextlib import closing
from importlib import import_module

import pytest

from forest_kata.course.paths import PACKAGE, SOLUTIONS, STAGE_TESTS
from forest_kata.course.stages import RULES, STAGES
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.observe import observe
from forest_kata.exercises.common.rivals import NO_NAME, Lineup, answer
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program

LINEUPS = {
    f"{exercise}.{name}": value
    for exercise in ("predict", "grow", "vote", "bagging", "boosting", "importance")
    for name, value in vars(import_module(f"forest_kata.exercises.{exercise}.bugs")).items()
    if isinstance(value, Lineup)
}
each_lineup = pytest.mark.parametrize("lineup", LINEUPS.values(), ids=LINEUPS)


@each_lineup
def test_the_unchanged_model_answers_as_the_reference_does(lineup):
    with closing(Executor()) as executor:
        seen = observe(Program(read_solution(SOLUTIONS), [executor]), lineup.probes())
    assert [one.wrong for one in seen] == [""] * len(seen)
    assert [answer(lineup.right, one.case)[0] for one in seen] == [one.outcome for one in seen]


@each_lineup
def test_the_probes_tell_every_two_bugs_apart(lineup):
    def signature(model):
        return tuple(answer(model, probe)[0] for probe in lineup.probes())

    names = {}
    for name, models in lineup.rivals.items():
        signatures = set(map(signature, models)) - {signature(lineup.right)}
        assert signatures, f"no probe shows {name}"
        for one in signatures:
            names.setdefault(one, set()).add(name)
    assert [alike for alike in names.values() if len(alike) > 1] == []
    assert set(lineup.rivals) <= {NO_NAME, *known_bugs()}


def test_every_bug_can_be_named_and_leads_to_hints():
    files = [
        *(PACKAGE / "exercises").rglob("*.py"),
        *(PACKAGE / "checking").rglob("*.py"),
        *STAGE_TESTS.glob("*.py"),
    ]
    code = "".join(path.read_text("utf-8") for path in files)
    assert set(known_bugs()) - set(re.findall(r'"(\w+)"', code)) == set()
    assert {bug.rule for bug in known_bugs().values()} <= {None, *RULES}
    assert {len(each.hints) for each in [*RULES.values(), *STAGES.values()]} == {3}
