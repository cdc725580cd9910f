"""Draws hints."""

from collections.abc import Sequence

from rich.text import Text

from forest_kata.course.stages import STAGES
from forest_kata.judge.results import Problem
from forest_kata.views.console import safe

STEPS = ("Ask yourself", "The idea", "Pseudocode")


def problem_summary(problem: Problem) -> Text:
    stage = STAGES[problem.stage]
    about = problem.diagnosis.says if problem.diagnosis else problem.message
    return Text.assemble((f"Stage {stage.number}: {stage.title}\n", "bold"), safe(about))


def hint_parts(hints: Sequence[str]) -> list[Text]:
    steps = enumerate(zip(STEPS, hints, strict=False), start=1)
    return [
        Text.assemble((f"Hint {n}/3: {step}\n", "bold cyan"), hint) for n, (step, hint) in steps
    ]
