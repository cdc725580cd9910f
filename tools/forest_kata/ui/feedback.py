"""What a student gets back: the sum that makes their mark, then each bug with its evidence."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from forest_kata.checking.notes import notes_on
from forest_kata.checking.report import Bug, Report
from forest_kata.course.stages import RULES
from forest_kata.grading.examine import NoVerdict
from forest_kata.grading.grade import Grade, counted_bugs
from forest_kata.grading.marks import TOGETHER, charges, points_by_group
from forest_kata.grading.settings import Settings
from forest_kata.ui.console import as_text, safe, text_console
from forest_kata.ui.forest import forests_table
from forest_kata.ui.plain import one_line, printable
from forest_kata.ui.problem import problem_parts

WIDTH = 80


def feedback_file(grade: Grade, feedback: str) -> bytes:
    heading = f"{grade.student} ({grade.id}): {grade.score_text}"
    unread = [line for line in grade.unread if line != feedback]
    lines = [*map(one_line, [heading, *unread]), "", printable(feedback), ""]
    return "\n".join(lines).encode(errors="replace")


def feedback_text(result: Report | NoVerdict, grade: Grade, settings: Settings) -> str:
    if isinstance(result, NoVerdict):
        return result.message
    parts: list[RenderableType] = [
        mark_sum(result, grade, settings),
        *map(safe, notes_on(result.solution)),
    ]
    for bug in counted_bugs(result, settings):
        parts += bug_section(result, bug)
    if result.statistics:
        forests = forests_table(text_console(WIDTH), result.statistics)
        parts.append(Group(Text("Your code grew these two forests."), forests))
    return as_text(parts, WIDTH)


def mark_sum(report: Report, grade: Grade, settings: Settings) -> Table:
    """Each function's points, less the cost of each of its bugs."""
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right")
    for group, most in points_by_group(settings.points).items():
        table.add_row(f"{most:g}", "the three together" if group == TOGETHER else group)
        for bug, cost in charges(report.bugs, settings.points, group):
            where = f", at {bug.place}" if bug.place else ""
            table.add_row(f"-{cost:g}", safe(f"  {bug.title}{where}"))
    table.add_row("-----", "")
    table.add_row(f"{grade.score:g}", f"of {grade.max_score:g}")
    return table


def bug_section(report: Report, bug: Bug) -> list[RenderableType]:
    heading = safe(f"--- {bug.function}: {bug.title} ".ljust(WIDTH, "-"))
    if bug.failure.not_started:
        return [heading, safe(bug.failure.message)]
    titles = "; ".join(RULES[rule].title.lower() for rule in bug.rules)
    charged = f"The rule that it breaks: {titles}."
    if not bug.explained:
        charged = f"No single cause was found, so each rule that fails is charged: {titles}."
    elif bug.unwritten:
        charged = "This work is missing, so it earns nothing."
    elif bug.is_slip:
        charged = f"A slip, so it costs half of its rule: {titles}."
    first, *rest = problem_parts(report, bug)
    mended = [Group(Text("Mended:"), safe(bug.mended))] if bug.mended else []
    return [heading, first, *mended, *rest, Text(charged)]
