"""Turns one submission into a report, running its code in a worker that serves no other."""

import threading
from contextlib import closing

from forest_kata.checking.check import check_for_grading
from forest_kata.checking.report import Report
from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import CORE_FUNCTIONS, EXERCISE_OF, RULES
from forest_kata.errors import KataError
from forest_kata.grading.intake.submissions import NoVerdict, Submission, solution_in
from forest_kata.grading.settings import Settings
from forest_kata.grading.setup import Setup
from forest_kata.runner.client import Worker
from forest_kata.runner.solution import kit_source


def examine(
    submission: Submission, setup: Setup, cancel: threading.Event | None = None
) -> Report | NoVerdict:
    try:
        if isinstance(solution := solution_in(submission), NoVerdict):
            return solution
        for function in CORE_FUNCTIONS:
            if rivals := solution.ambiguous.get(function):
                message = f"Several files define {function} differently: {', '.join(rivals[:4])}."
                return NoVerdict("ambiguous", f"{message} Keep the one that counts.")
        with closing(Worker(setup.sandbox, setup.settings.limits, cancel)) as worker:
            return check_for_grading(solution, [worker], setup.seed, setup.settings.rubric.points)
    except KataError:
        raise
    except Exception as error:  # whatever one student's work does, the others get their rows
        return NoVerdict("error", f"The grader failed on it: {error!r:.200}. Grade it by hand.")


def reference_submission(settings: Settings) -> Submission:
    """The reference for every function that earns points."""
    exercises = {EXERCISE_OF[RULES[rule].function] for rule in settings.rubric.points}
    return Submission((), tuple(kit_source(SOLUTIONS / f"{name}.py") for name in sorted(exercises)))


def require_a_pass(reference: Report | NoVerdict, settings: Settings) -> None:
    """Limits or guards that fail the reference would fail right students too."""
    if isinstance(reference, NoVerdict):
        reason = reference.message
    elif reference.problem:
        reason = reference.problem.failure.message
    else:
        return
    raise KataError(
        f"Nobody was graded, because the reference solution fails here: {reason}\n"
        f"Check the limits in {settings.file or 'pyproject.toml'}, under [tool.forest-kata]."
    )
