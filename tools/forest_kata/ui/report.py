"""The checker's screen: the stages, the one thing to do next, and the forest's statistics."""

from collections.abc import Collection, Iterator, Sequence
from itertools import batched

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.checking.report import Bug, Report, StageResult, Status
from forest_kata.checking.snippet import snippet
from forest_kata.course.paths import short_path
from forest_kata.course.stages import CORE, STAGES, Stage
from forest_kata.ui import commands
from forest_kata.ui.console import Pasteable, bar, glyph, print_paragraphs, safe
from forest_kata.ui.fitting import DETAIL, EVIDENCE, MUST, SPARE, USEFUL, Paragraph, Piece, whole
from forest_kata.ui.forest import forests_table, who_won
from forest_kata.ui.next_steps import next_steps
from forest_kata.ui.problem import problem_paragraphs, table
from forest_kata.ui.regions import regions_picture
from forest_kata.ui.target import Target

_LOOKS: dict[Status, tuple[str, str, str]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "bold red"),
    "not_started": ("→", ">", "bold yellow"),
    "locked": ("·", ".", "dim"),
    "waiting": ("…", "~", "dim"),
}


def print_report(
    console: Console, report: Report, target: Target, remarks: Sequence[RenderableType] = ()
) -> None:
    print_paragraphs(console, [*whole(report_paragraphs(console, report, target)), *remarks])
    console.print(next_steps(report, target), soft_wrap=True)


def report_paragraphs(
    console: Console, report: Report, target: Target, just_passed: Collection[str] = ()
) -> Iterator[Paragraph]:
    yield stage_list(console, report)
    if report.problem:
        just_done = (report[stage] for stage in just_passed if stage)
        yield from ([Piece(EVIDENCE, table(t))] for result in just_done for t in result.findings)
        yield from _problem(report, report.problem, target)
    else:
        yield from _results(console, report, target, just_passed)
    if not target.in_notebook:  # there, the rest has been run, by its author
        yield [Piece(SPARE, safe(f"Note: {note}", "dim")) for note in target.notes(report)]


def _problem(report: Report, bug: Bug, target: Target) -> Iterator[Paragraph]:
    assert report.current_stage is not None
    stage = STAGES[report.current_stage.id]
    heading = Text(f"Stage {stage.number}: {stage.title}", "bold") + _lesson_link(target, stage)
    if bug.failure.not_started:
        where = report.where(bug) or f"kata/{stage.exercise}.py"
        lines = [
            stage.task if report.current_stage.status == "not_started" else bug.failure.message
        ]
        if bug.function not in stage.functions:
            lines.append(f"{bug.failure.message} This stage needs it.")
        lines += [f"Open {where}. The docstring of {bug.function} has all the rules."]
        yield [Piece(MUST, Group(heading, *map(safe, lines)))]
        return
    first, *rest = problem_paragraphs(report, bug)
    more = sum(other is not bug and other.explained for other in report.bugs_due)
    if more and first:
        first.append(Piece(USEFUL, Text(f"...and {more} more after this one.", "dim")))
    yield [Piece(DETAIL, heading), *first]
    yield from rest
    if code := snippet(bug, report.solution):
        yield [
            Piece(
                SPARE, Pasteable().append(f"{_snippet_title(code, target)}\n", "cyan").append(code)
            )
        ]


def _snippet_title(code: str, target: Target) -> str:
    if target.paths:  # the code may be anybody's, and Python would run it unconfined
        return "The call, as Python"
    if target.in_notebook:
        return "Try it: paste this into a new cell"
    where = f"into {commands.python()}" if "from kata." in code else "at the end of your file"
    return f"Try it: paste this {where}"


def _results(
    console: Console, report: Report, target: Target, just_passed: Collection[str]
) -> Iterator[Paragraph]:
    bonuses = [result for result in report.stages if result.findings]
    bonuses.sort(key=lambda result: result.id in just_passed)
    for latest in bonuses[-1:]:
        yield from ([Piece(MUST, table(found))] for found in latest.findings)
    if report.statistics:
        yield from _race(console, report, target)
    others = [commands.kit("check", *target.arguments, "--stage", r.id) for r in bonuses[:-1]]
    if others and not target.in_notebook:
        yield [Piece(SPARE, Pasteable("\n".join(["The other bonus results:", *others])))]


def _race(console: Console, report: Report, target: Target) -> Iterator[Paragraph]:
    heading = Text("Your code grew these two forests.", "bold")
    heading += _lesson_link(target, STAGES["experiment"])
    yield [
        Piece(EVIDENCE, Group(heading, Text(who_won(*report.statistics)))),
        Piece(USEFUL, forests_table(console, report.statistics)),
    ]
    if drawn := report["experiment"].regions:
        yield [Piece(DETAIL, regions_picture(console, drawn))]


def _lesson_link(target: Target, stage: Stage) -> Text:
    link = "" if target.in_notebook else f"   {short_path(target.lesson)}#{stage.anchor}"
    return safe(link, "dim not bold")


def stage_list(console: Console, report: Report) -> Paragraph:
    if report.only:
        return [Piece(MUST, stage_cell(console, report[report.only]))]
    passed = sum(report[stage.id].status == "passed" for stage in CORE)
    heading = Text.assemble(
        ("Forest Kata  ", "bold"),
        bar(console, passed / len(CORE), 4 * len(CORE)),
        f"  {passed} of {len(CORE)} stages passed",
    )
    cells = [stage_cell(console, result) for result in report.stages if report.is_on_offer(result)]
    across = 3 if console.width >= 78 else 2
    grid = Table.grid(padding=(0, 2))
    for row in batched(cells, across, strict=False):
        grid.add_row(*row)
    return [Piece(DETAIL, heading), Piece(SPARE, grid)]


def stage_cell(console: Console, result: StageResult) -> Text:
    fancy, plain, style = _LOOKS[result.status]
    stage = STAGES[result.id]
    status = {"not_started": "not started", "waiting": "checking"}.get(result.status, result.status)
    if stage.bonus and result.status == "not_started":
        status, style = "bonus", "yellow"
    return Text(f"{glyph(console, fancy, plain)} {stage.number} {stage.id}: {status}", style)
