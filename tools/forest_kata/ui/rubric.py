"""The rubric as Markdown that also reads well as plain text."""

from forest_kata.course.stages import RULES
from forest_kata.grading.marks import group_of, group_title
from forest_kata.grading.settings import Settings


def rubric_text(settings: Settings) -> str:
    rubric = settings.rubric
    lines = [
        "## How your work is marked",
        "",
        f"It is out of {rubric.max_score:g}. Each function starts with its points, and each of its",
        "bugs takes off the cost of the rule that it breaks, until none are left.",
    ]
    for group, most in rubric.groups.items():
        rows = [
            (RULES[rule].title, f"{points:g}", f"{rubric.costs[rule]:g}", rule)
            for rule, points in rubric.points.items()
            if group_of(rule) == group
        ]
        heading = f"### {group_title(group)}: {most:g} points"
        lines += ["", heading, "", *_table(("Rule", "Points", "A bug costs", "Id"), rows)]
    lines += [
        "",
        "- The same mistake made twice is one bug.",
        "- A slip that stops everything, such as a missing colon, costs half.",
        "- Work that is missing or left to a library loses the points of each rule that needs it.",
        "- A failure with no known cause loses its rule's points, and is flagged for a person.",
        f"- A call on a small input may take {settings.limits.seconds:g} seconds. "
        f"Your code may use {settings.limits.megabytes} MB.",
    ]
    if settings.late_penalty:
        after = f", after {settings.due:%Y-%m-%d %H:%M}," if settings.due else ""
        lines.append(f"- Late work{after} loses {settings.late_penalty:g} points.")
    return "\n".join(lines)


def _table(header: tuple[str, ...], rows: list[tuple[str, str, str, str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in (header, rule, *rows)]
