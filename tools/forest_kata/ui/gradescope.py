"""A grade as Gradescope's results.json."""

from typing import Any

from forest_kata.checking.notes import notes_on
from forest_kata.checking.report import Report
from forest_kata.grading.intake.submissions import NoVerdict
from forest_kata.grading.marks import tidy
from forest_kata.grading.settings import Settings
from forest_kata.ui.console import as_text, safe
from forest_kata.ui.feedback import WIDTH, bug_section
from forest_kata.ui.mark import mark_sum

# The default format is HTML, which would let a student's output be markup.
_AS_TEXT = {"output_format": "text"}


def gradescope_results(
    result: Report | NoVerdict, settings: Settings, hidden: bool
) -> dict[str, Any]:
    """One entry for each function, holding its bugs. If `hidden`, they wait for the marks."""
    if isinstance(result, NoVerdict):
        # Gradescope insists on a score.
        output = f"{result.message}\nThis is not a mark. Upload again, or tell your instructor."
        return {"score": 0, "output": output, "tests": [], "visibility": "visible", **_AS_TEXT}
    rubric, with_edits = settings.rubric, hidden or settings.edit_hints
    shown = _AS_TEXT | {"visibility": "after_published" if hidden else "visible"}
    tests = []
    for group, most in rubric.groups.items():
        charged = rubric.charges(result.bugs, group)
        sections = [part for bug, _ in charged for part in bug_section(result, bug, with_edits)]
        tests.append(
            {
                "name": group,
                "score": tidy(most - sum(cost for _, cost in charged)),
                "max_score": most,
                "status": "failed" if charged else "passed",
                "output": as_text(sections, WIDTH),
                **shown,
            }
        )
    output = as_text([mark_sum(result, rubric), *map(safe, notes_on(result.solution))], WIDTH)
    return {"score": rubric.score(result.bugs), "output": output, "tests": tests, **shown}
