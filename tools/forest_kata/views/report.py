"""The checker's screen: the stages, the one thing to do next, and the forest's statistics."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.course.quiz import suggestion
from forest_kata.course.stages import CORE, STAGES, Stage
from forest_kata.judge.results import Problem, Report, StageResult, Status
from forest_kata.learner.target import Target
from forest_kata.views import commands
from forest_kata.views.console import bar, glyph, safe, step_line
from forest_kata.views.forest import forests_table
from forest_kata.views.plain import short_path
from forest_kata.views.problem import location, problem_parts, table

_LOOKS: dict[Status, tuple[str, str, str]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "bold red"),
    "not_started": ("→", ">", "bold yellow"),
    "locked": ("·", ".", "dim"),
    "waiting": ("…", "~", "dim"),
}


def print_report(console: Console, report: Report, target: Target) -> None:
    for part in report_parts(console, report, target):
        console.print(part, soft_wrap=isinstance(part, Pasteable))
        console.print()
    console.print(next_steps(report, target), soft_wrap=True)


class Pasteable(Text):
    """Text that must not be wrapped by us, because it is going to be copied."""


def report_parts(
    console: Console, report: Report, target: Target, just_passed: Collection[str] = ()
) -> Iterator[RenderableType]:
    yield stage_list(console, report)
    current, problem = report.current, report.problem
    if current and problem:
        stage = STAGES[current.id]
        heading = Text(f"Stage {stage.number}: {stage.title}", "bold")
        heading += _lesson_link(target, stage)
        if problem.not_started:
            yield Group(heading, *_task(current, problem))
            return
        first, *rest = problem_parts(problem)
        yield Group(heading, first)
        yield from rest
        if problem.reproduce:
            own_file = "from kata." in problem.reproduce
            where = f"into {commands.python()}" if own_file else "at the end of your file"
            yield (
                Pasteable()
                .append(f"Try it: paste this {where}\n", "cyan")
                .append(problem.reproduce)
            )
        return
    bonuses = [result for result in report.stages if result.findings]
    bonuses.sort(key=lambda result: result.id in just_passed)
    yield from (table(found) for latest in bonuses[-1:] for found in latest.findings)
    if report.statistics:
        heading = Text("Your code grew these two forests.", "bold")
        heading += _lesson_link(target, STAGES["experiment"])
        yield Group(heading, forests_table(console, report.statistics))
    if others := [commands.kit("check", *target.arguments, "--stage", r.id) for r in bonuses[:-1]]:
        yield Pasteable("\n".join(["The other bonus results:", *others]))


def _lesson_link(target: Target, stage: Stage) -> Text:
    return safe(f"   {short_path(target.lesson)}#{stage.number}-{stage.id}", "dim not bold")


def _task(current: StageResult, problem: Problem) -> Iterator[RenderableType]:
    stage = STAGES[current.id]
    yield Text(stage.task if current.status == "not_started" else problem.message)
    if problem.function not in stage.functions:
        yield Text(f"{problem.message} This stage needs it.")
    where = location(problem) or f"kata/{stage.exercise}.py"
    yield safe(f"Open {where}. The docstring of {problem.function} has all the rules.")


def stage_list(console: Console, report: Report) -> RenderableType:
    if report.only:
        return stage_cell(console, report[report.only])
    passed = sum(report[stage.id].status == "passed" for stage in CORE)
    heading = Text.assemble(
        ("Forest Kata  ", "bold"),
        bar(console, passed / len(CORE), 4 * len(CORE)),
        f"  {passed} of {len(CORE)} stages passed",
    )
    shown = [result for result in report.stages if report.complete or not STAGES[result.id].bonus]
    cells = [stage_cell(console, result) for result in shown]
    across = 3 if console.width >= 78 else 2
    grid = Table.grid(padding=(0, 2))
    for start in range(0, len(cells), across):
        grid.add_row(*cells[start : start + across])
    return Group(heading, grid)


def stage_cell(console: Console, result: StageResult) -> Text:
    fancy, plain, style = _LOOKS[result.status]
    stage = STAGES[result.id]
    status = {"not_started": "not started", "waiting": "checking"}.get(result.status, result.status)
    if stage.bonus and result.status == "not_started":
        status, style = "bonus", "yellow"
    return Text(f"{glyph(console, fancy, plain)} {stage.number} {stage.id}: {status}", style)


def debugger_command(problem: Problem, target: Target, seed: int) -> str:
    if not problem.debugger or target.workspace is None:
        return ""
    elsewhere = [] if target.workspace == Path.cwd() else [str(target.workspace / "tests/stages")]
    seeded = [f"--seed={seed}"] if seed else []
    options = *elsewhere, *target.pytest_arguments, *seeded, f"--stage={problem.stage}"
    return commands.python("-m", "pytest", *options, "-x", problem.debugger)


def next_steps(report: Report, target: Target, watching: bool = False) -> Text:
    problem, own = report.problem, not target.arguments
    again = [*target.arguments, *(["--seed", str(report.seed)] if report.seed else [])]
    if problem:
        again += ["--stage", report.only] if report.only else []
        steps = [
            ("Debug", debug := debugger_command(problem, target, report.seed)),
            ("Beware", "that runs this code unconfined" if debug and not target.trusted else ""),
            ("Stuck?", commands.kit("hint") if not (again or watching) else ""),
            ("Next", "" if watching else commands.kit("check", *again)),
        ]
    elif report.only:
        steps = [("Next", commands.kit("check", *again))]
    else:
        bonus = report.current.problem if report.current else None
        steps = [
            ("Bonus", f"open {location(bonus)}" if bonus and own and bonus.file else ""),
            ("Next", commands.kit("lab", *target.arguments, "--sweep")),
        ]
    passed = [result.id for result in report.stages if result.status == "passed"]
    between_tasks = problem is None or problem.not_started
    if own and between_tasks and (question := suggestion(target.workspace, passed)):
        steps.insert(0, ("Quiz", commands.kit("quiz", question.id)))
    lines = [step_line(label, step) for label, step in steps if step]
    return Text("\n").join(lines)
