"""Names a mistake from what the code does, never from its text."""

from forest_kata.course.mistakes import Diagnosis
from forest_kata.judge.examiner import Examiner, Mistake


def diagnose(mistake: Mistake, examiner: Examiner) -> Diagnosis | None:
    return None
