"""Grades one piece of work, in a process that serves no other."""

import threading
from dataclasses import dataclass, field

from forest_kata.classroom.examination import examine
from forest_kata.classroom.likeness import Shapes, shapes_of
from forest_kata.classroom.scoring import Mark, mark_rules
from forest_kata.classroom.settings import Settings
from forest_kata.classroom.submissions import Obstacle, Work, ambiguity
from forest_kata.classroom.terms import Terms
from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import EXERCISE_OF
from forest_kata.errors import KataError
from forest_kata.judge.results import Report
from forest_kata.judge.session import Judge
from forest_kata.learner.process import LearnerProcess


@dataclass(frozen=True)
class Grade:
    report: Report
    marks: list[Mark]
    supplied: tuple[str, ...] = ()
    shapes: Shapes = field(default_factory=dict)


def grade(
    judge: Judge, work: Work, terms: Terms, cancel: threading.Event | None = None
) -> Grade | Obstacle:
    solution = work.solution()
    if isinstance(solution, Obstacle):
        return solution
    if obstacle := ambiguity(solution):
        return obstacle
    with LearnerProcess(terms.settings.limits, terms.confinement, cancel) as process:
        try:
            examination = examine(judge, process, solution, terms.seed)
        except KataError:
            raise
        except Exception as error:  # whatever one student's answers do, the others get their rows
            return Obstacle("error", f"The judge failed on it: {error!r:.200}. Grade it by hand.")
    marks = mark_rules(examination, terms.settings)
    return Grade(examination.report, marks, examination.supplied, shapes_of(solution))


def reference_work(settings: Settings) -> Work:
    """The reference for every function that earns points."""
    exercises = {EXERCISE_OF[rule.function] for rule in settings.rules}
    files = [SOLUTIONS / f"{exercise}.py" for exercise in sorted(exercises)]
    return Work(tuple((f"kata/{file.name}", file.read_bytes()) for file in files))


def require_full_marks(reference: Grade | Obstacle, settings: Settings) -> None:
    """Limits or guards that fail the reference would fail right students too."""
    if isinstance(reference, Obstacle):
        reason = reference.message
    elif problem := next((mark.problem for mark in reference.marks if mark.problem), None):
        reason = problem.message
    else:
        return
    raise KataError(
        f"Nobody was graded, because the reference solution fails here: {reason}\n"
        f"Check the limits in {settings.file or 'pyproject.toml'}, under [tool.forest-kata]."
    )
