"""The commands to type next, below a report."""

import os
from pathlib import Path

from rich.text import Text

from forest_kata.checking.report import Report
from forest_kata.course.quiz import suggestion
from forest_kata.course.stages import STAGES
from forest_kata.ui import commands
from forest_kata.ui.console import step_line
from forest_kata.ui.target import Target


def _debugger_command(report: Report, target: Target) -> str:
    """pytest runs code unconfined, so it is offered only for the workspace's own."""
    if target.arguments or target.workspace is None or report.current_stage is None:
        return ""
    failure = report.current_stage.failures[0]
    crash = failure.crash
    if not failure.case or (crash and crash.kind not in ("exception", "recursion")):
        return ""
    is_here = target.workspace == Path.cwd()
    elsewhere = [] if is_here else [os.path.relpath(target.workspace / "tests/stages")]
    seeded = [f"--seed={report.seed}"] if report.seed else []
    options = *elsewhere, *seeded, f"--stage={failure.stage}", "-x"
    return commands.python("-m", "pytest", *options, "--pdb" if crash else "--step")


def next_steps(report: Report, target: Target, watching: bool = False) -> Text:
    problem, own = report.problem, not target.arguments
    again = [*target.arguments, *(["--seed", str(report.seed)] if report.seed else [])]
    if problem:
        again += ["--stage", report.only] if report.only else []
        steps = [
            ("Debug", _debugger_command(report, target)),
            (
                "Stuck?",
                ""
                if watching or report.seed or target.is_for_check_only
                else commands.kit("hint", *again),
            ),
            ("Next", "" if watching else commands.kit("check", *again)),
        ]
    elif report.only or target.is_for_check_only:
        steps = [("Next", commands.kit("check", *again))]
    else:
        steps = [("Next", commands.kit("lab", *target.arguments, "--sweep"))]
    passed = [result.id for result in report.stages if result.status == "passed"]
    if own and not report.only and (problem is None or problem.failure.not_started):
        question = suggestion(target.workspace, passed)
        quiz = commands.kit("quiz", question.id) if question else ""
        steps = [("Quiz", quiz), ("Bonus", _offer(report)), *steps]
    lines = [step_line(label, step) for label, step in steps if step]
    return Text("\n").join(lines)


def _offer(report: Report) -> str:
    """The optional stages that can be taken up now."""
    waiting = [r for r in report.stages if r.status == "not_started" and report.is_on_offer(r)]
    stages = [STAGES[result.id] for result in waiting if STAGES[result.id].bonus]
    if len(stages) > 1:
        return f"open one of these in kata/: {' '.join(stage.exercise for stage in stages)}"
    for stage in stages:
        place = report.solution.place_of(stage.functions[0])
        return (
            f"open {place}, to {stage.title.lower()}"
            if place
            else commands.kit("reset", stage.exercise)
        )
    return ""
