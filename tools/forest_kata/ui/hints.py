"""Hands out a problem's hints one at a time. The edit that mends it comes last."""

from pathlib import Path

from rich.text import Text

from forest_kata.checking.report import Bug
from forest_kata.course.stages import HINTS, STAGES
from forest_kata.course.state import recall, store
from forest_kata.grading.settings import find_settings
from forest_kata.ui.console import safe

STEPS = ("Ask yourself", "The idea", "Pseudocode", "The edit")
_NOT_BEGUN = ("never_splits", "max_features_ignored")


def problem_summary(bug: Bug) -> Text:
    stage = STAGES[bug.stage]
    about = bug.known.says if bug.known else bug.failure.message
    about += f"\n{bug.place}:  {bug.place.text}" if bug.place else ""
    return Text.assemble((f"Stage {stage.number}: {stage.title}\n", "bold"), safe(about))


def next_hints(workspace: Path, bug: Bug) -> tuple[list[Text], bool]:
    """The hints seen so far with one more, and whether any is left."""
    edit = [bug.mended] if bug.mended and find_settings(workspace).edit_hints else []
    topic, seen = _topic(bug), recall(workspace, "hints")
    this_bug = f"{bug.title}: {bug.place.text}" if bug.place else bug.failure.kind
    is_same_bug = seen.get("last asked") == this_bug
    # Crashes share their hints but not their cause, so each begins again with the question.
    before = seen.get(topic) if is_same_bug or topic != "accident" else None
    count = min(3, max(before, 0) + 1) if isinstance(before, int) else 1
    # Hints seen for another bug must not make this one's edit the answer to a first request.
    shows_edit = before == 3 and is_same_bug
    store(workspace, "hints", seen | {topic: count, "last asked": this_bug})
    hints = [*HINTS[topic], *edit]
    shown = [
        Text.assemble((f"Hint {n}/{len(hints)}: {step}\n", "bold cyan"), safe(hint))
        for n, step, hint in zip(range(1, count + shows_edit + 1), STEPS, hints, strict=False)
    ]
    return shown, len(shown) < len(hints)


def _topic(bug: Bug) -> str:
    known = bug.known
    if bug.failure.not_started or (known and known.id in _NOT_BEGUN and not bug.place):
        return f"stage {bug.stage}"
    if known and known.hints:
        return known.hints
    if bug.failure.crash and not (known and known.rule):
        return "accident"
    return known.rule if known and known.rule else bug.rules[0]
