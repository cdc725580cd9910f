"""A mark, drawn as the sum that makes it."""

from rich.table import Table

from forest_kata.checking.report import Report
from forest_kata.grading.marks import Rubric, group_title
from forest_kata.ui.console import safe


def mark_sum(report: Report, rubric: Rubric) -> Table:
    """Each function's points, less the cost of each of its bugs."""
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right")
    for group, most in rubric.groups.items():
        table.add_row(f"{most:g}", group_title(group))
        for bug, cost in rubric.charges(report.bugs, group):
            where = f", at {bug.place}" if bug.place else ""
            why_free = "" if cost else " (no points were left to lose)"
            table.add_row(f"{0 - cost:g}", safe(f"  {bug.title}{where}{why_free}"))
    table.add_row("-----", "")
    table.add_row(f"{rubric.score(report.bugs):g}", f"of {rubric.max_score:g}")
    return table
