"""Turns a failed test into a Problem: whose fault it is, where, and in what words."""

from dataclasses import replace
from pathlib import PurePath

import pytest

from forest_kata.course.stages import EXERCISE_OF, RULES, Stage
from forest_kata.judge.examiner import Mistake
from forest_kata.judge.reproduce import call_text, snippet
from forest_kata.judge.results import CodeLine, Problem
from forest_kata.learner.calls import Accident, AccidentKind
from forest_kata.learner.solution import Solution

_MESSAGES: dict[AccidentKind, str] = {
    "not_started": "{function} is not written yet.",
    "missing": "No function named {function} was found.",
    "ambiguous": "Several files define {function}, so it is not clear which to check: {detail}",
    "syntax": "Python cannot read this file. {detail}",
    "exception": "{subject} raised {detail}",
    "recursion": "{subject} kept calling itself until Python stopped it (RecursionError).",
    "reference": "{subject} imports the reference solution.",
    "input": "{subject} waits for keyboard input.",
    "breakpoint": "{subject} stops at a breakpoint().",
    "exit": "{subject} tried to end the program ({detail}).",
    "died": "{subject} ended its Python process without an answer ({detail}).",
    "time": "{subject} was still running after {detail}, and was stopped.",
    "memory": "{subject} ran out of memory ({detail}).",
    "quota": "{subject} was stopped: {detail}.",
}


def rule_of(item: pytest.Item) -> str:
    return str(next(item.iter_markers("rule")).args[0])


def explain(error: BaseException, item: pytest.Item, stage: Stage, solution: Solution) -> Problem:
    rule = rule_of(item)
    title = (getattr(item, "obj", None).__doc__ or item.name).strip()
    problem = Problem(
        stage.id, rule, title, RULES[rule].function, f"This rule does not hold. {error}".strip()
    )
    if isinstance(error, Mistake):
        problem = replace(
            problem,
            function=error.call.function,
            call=call_text(error.call),
            printed=error.reply.printed,
            reproduce=snippet(error, solution),
        )
        if error.flaw:
            flaw = error.flaw
            problem = replace(
                problem, message=flaw.message, evidence=flaw.evidence, debugger="--step"
            )
        elif error.reply.accident:
            problem = _after_accident(problem, error.reply.accident, stage, solution)
    if problem.frames:
        return replace(problem, file=problem.frames[-1].file, line=problem.frames[-1].line)
    source, definition = solution.source_of(problem.function), solution.definition(problem.function)
    return replace(
        problem,
        file=source.path if source else None,
        line=definition.line if definition else None,
    )


def _after_accident(
    problem: Problem, accident: Accident, stage: Stage, solution: Solution
) -> Problem:
    frames = tuple(
        CodeLine(frame.path, frame.line, frame.function, source.line(frame.line))
        for frame in accident.frames
        if (source := solution.source_at(frame.path))
    )
    function, subject, detail = problem.function, problem.function, accident.detail
    if accident.loading:
        function = _owner(frames, solution) or function
        subject = "While being imported, your file"
    if accident.kind == "ambiguous":
        detail = ", ".join(PurePath(path).name for path in detail.splitlines())
    message = _MESSAGES[accident.kind].format(function=function, subject=subject, detail=detail)
    if accident.kind == "missing" and detail:
        message += f" There is one named {detail}: should that be {function}?"
    absent = accident.kind in ("not_started", "missing", "ambiguous")
    problem = replace(
        problem,
        function=function,
        message=message,
        frames=frames,
        crashed=True,
        not_started=accident.kind == "not_started" or (stage.bonus and accident.kind == "missing"),
        debugger="--pdb" if accident.kind in ("exception", "recursion") else "",
    )
    if absent or accident.loading:
        return replace(problem, call="", reproduce="")
    return replace(problem, reproduce="") if accident.fatal else problem


def _owner(frames: tuple[CodeLine, ...], solution: Solution) -> str | None:
    """The exercise in whose code a failing import was."""
    for frame in reversed(frames):
        source = solution.source_at(frame.file)
        housed = [name for name in EXERCISE_OF if solution.source_of(name) is source]
        around = source.function_at(frame.line) if source else None
        if around in housed or len(housed) == 1:
            return around if around in housed else housed[0]
    return None
