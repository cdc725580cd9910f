"""Solutions made by editing the reference, and the means to judge them in this process."""

import sys

from forest_kata.checking.check import check
from forest_kata.checking.stage import run_stage
from forest_kata.course.stages import CORE, EXERCISE_OF, EXERCISES, STAGES
from forest_kata.course.stubs import solution_text
from forest_kata.exercises.common.naming import name_failure
from forest_kata.runner.calls import Limits
from forest_kata.runner.client import start_workers
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program
from forest_kata.runner.sandbox import CannotConfine, Sandbox, system_sandbox

CORE_FILES = EXERCISES[:3]
CONFINES = sys.platform != "win32"


def edited(exercise, *edits):
    """The reference file with each (old, new) pair of code replaced."""
    text = solution_text(exercise)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, f"the reference {exercise} no longer holds {old!r}"
        text = text.replace(old, new)
    return text


def write_kata(workspace, exercises=CORE_FILES, **files):
    """Write the reference `exercises` into workspace/kata, and then `files` over them."""
    folder = workspace / "kata"
    folder.mkdir(exist_ok=True)
    for name, text in ({name: solution_text(name) for name in exercises} | files).items():
        (folder / f"{name}.py").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def unconfined(arguments):
    """What a user has to add to these arguments on a system that cannot confine code."""
    match [*map(str, arguments)]:
        case ["check" | "hint" | "watch", path, *_] if not (CONFINES or path.startswith("-")):
            return ["--unconfined"]
    return []


def sandbox():
    try:
        return system_sandbox([], 512)
    except CannotConfine:
        return Sandbox()


def judged(path, only=None, limits=None, seed=0, confined=True, until_a_bug=False):
    with start_workers(1, sandbox() if confined else Sandbox(), limits or Limits()) as workers:
        for report in check(read_solution(path), workers, seed, only):
            if until_a_bug and report.bugs:
                break
    return report


def first_bug(folder, exercise, edits):
    """The first stage that the edited reference fails, and the name that its behaviour gets."""
    solution = read_solution(write_kata(folder, **{exercise: edited(exercise, *edits)}))
    with start_workers(1, sandbox(), Limits()) as workers:
        program = Program(solution, workers)
        for stage in [STAGES[exercise]] if exercise not in CORE_FILES else CORE:
            for failure in run_stage(stage, program, seed=0).failures:
                assert EXERCISE_OF[failure.function] == exercise
                return stage.id, name_failure(program, failure)
    return None
