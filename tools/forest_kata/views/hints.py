"""Draws hints."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from forest_kata.course.stages import STAGES
from forest_kata.judge.results import Problem
from forest_kata.views.console import safe
from forest_kata.views.problem import labelled

STEPS = ("Ask yourself", "The idea", "Pseudocode")


def problem_summary(problem: Problem) -> Text:
    stage = STAGES[problem.stage]
    about = problem.diagnosis.says if problem.diagnosis else problem.message
    return Text.assemble((f"Stage {stage.number}: {stage.title}\n", "bold"), safe(about))


def hints_part(hints: Sequence[str]) -> RenderableType:
    return labelled(*((f"{n + 1}/3 {STEPS[n]}", hint) for n, hint in enumerate(hints)))
