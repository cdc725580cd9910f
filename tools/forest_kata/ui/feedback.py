"""What a student gets back: the sum that makes their mark, then each bug with its evidence."""

from rich.console import Group, RenderableType
from rich.text import Text

from forest_kata.checking.notes import notes_on
from forest_kata.checking.report import Bug, Report
from forest_kata.course.stages import RULES
from forest_kata.grading.adjustments import describe
from forest_kata.grading.grade import Grade
from forest_kata.grading.intake.submissions import NoVerdict
from forest_kata.grading.marks import Rubric
from forest_kata.ui.console import as_text, safe, text_console
from forest_kata.ui.forest import forests_table
from forest_kata.ui.lines import one_line, printable
from forest_kata.ui.mark import mark_sum
from forest_kata.ui.problem import problem_parts

WIDTH = 80


def feedback_file(grade: Grade, feedback: str) -> str:
    """The mark and what bears on it, an empty line, and then `feedback`."""
    heading = f"{grade.student} ({grade.id}): {grade.score_text}"
    unread = [line for line in grade.unread if line != feedback]
    lines = [one_line(line) for line in (heading, describe(grade), *unread) if line]
    return "\n".join([*lines, "", printable(feedback), ""])


def without_heading(file: str) -> str:
    return file.replace("\r\n", "\n").partition("\n\n")[2].removesuffix("\n")


def feedback_text(result: Report | NoVerdict, rubric: Rubric) -> str:
    if isinstance(result, NoVerdict):
        return result.message
    parts: list[RenderableType] = [
        mark_sum(result, rubric),
        *map(safe, notes_on(result.solution)),
    ]
    for bug in filter(rubric.counts, result.bugs):
        parts += bug_section(result, bug)
    if result.statistics:
        forests = forests_table(text_console(WIDTH), result.statistics)
        parts.append(Group(Text("Your code grew these two forests."), forests))
    return as_text(parts, WIDTH)


def bug_section(report: Report, bug: Bug, with_edit: bool = True) -> list[RenderableType]:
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
        charged = "This is a slip, not a misunderstanding, so it costs half."
    first, *rest = problem_parts(report, bug)
    mended = [Group(Text("Mended:"), safe(bug.mended))] if bug.mended and with_edit else []
    return [heading, first, *mended, *rest, Text(charged)]
