"""Hands out a topic's hints one at a time."""

from pathlib import Path

from forest_kata.course.stages import HINTS
from forest_kata.course.state import recall, store


def next_hints(workspace: Path, topic: str) -> tuple[str, ...]:
    """The hints seen so far, and one more if there is one."""
    seen = recall(workspace, "hints")
    before = seen.get(topic)
    hints = HINTS[topic][: max(before, 0) + 1 if isinstance(before, int) else 1]
    store(workspace, "hints", seen | {topic: len(hints)})
    return hints
