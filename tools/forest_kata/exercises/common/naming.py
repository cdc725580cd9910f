"""Names a bug from what the code does. A false name is worse than none, so any step may give up."""

from contextlib import suppress

from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.crashes import name_crash, name_symptom
from forest_kata.exercises.common.known_bugs import known_bugs
from forest_kata.exercises.common.observe import Inconclusive
from forest_kata.runner.program import Program


def name_failure(program: Program, failure: Failure) -> str | None:
    """The id of the known bug behind a failure."""
    crash, case = failure.crash, failure.case
    if crash and ((plain := name_crash(crash)) or crash.kind != "exception"):
        return plain
    if failure.kind in known_bugs():
        return failure.kind
    if case and (bugs := case.exercise_module("bugs")):
        with suppress(Inconclusive):
            if name := bugs.name_bug(program, failure):
                return str(name)
    return name_symptom(crash) if crash else None
