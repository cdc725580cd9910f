"""Turns proven edits into bugs: which words fit each, and which edits are one bug."""

import difflib
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from forest_kata.checking.mending.code import Code, Edit
from forest_kata.checking.report import Bug
from forest_kata.course.stages import RULES
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.known_bugs import KnownBug, known_bugs


def bug_of(code: Code, edit: Edit, failure: Failure, behaviour: str | None) -> Bug:
    """`failure` is how the code fails without this edit, and `behaviour` the name that it gets."""
    words = known_bugs(code.function)
    by_behaviour = words.get(behaviour or "")
    known = _more_telling(words[edit.bug], by_behaviour, crashed=bool(failure.crash))
    rule = known.rule or (by_behaviour and by_behaviour.rule) or failure.rule
    if known.slip:  # it would fail whichever test came first, so it goes with the main rule
        rule = next(each.id for each in RULES.values() if each.function == code.function)
    failure = replace(failure, function=code.function)
    return Bug(failure, (rule,), known, code.source.place(edit.line), _difference(code, [edit]))


def distinct(code: Code, found: Sequence[tuple[Edit, Bug]]) -> list[Bug]:
    """The same mistake made twice, or mended in two steps on one line, is one bug."""
    edits_of: dict[Bug, list[Edit]] = {}
    for edit, bug in sorted(found, key=lambda pair: pair[0].line):
        first = next((other for other in edits_of if _are_one(other, bug)), bug)
        edits_of.setdefault(first, []).append(edit)
    return [replace(bug, mended=_difference(code, edits)) for bug, edits in edits_of.items()]


def with_more(bugs: Sequence[Bug], found: Sequence[Bug]) -> list[Bug]:
    """Adds a later round's bugs. One that repeats an earlier mistake only adds to its edit."""
    bugs = list(bugs)
    for bug in found:
        if first := next((old for old in bugs if old.place and _are_one(old, bug)), None):
            bugs[bugs.index(first)] = replace(first, mended=f"{first.mended}\n{bug.mended}")
        else:
            bugs.append(bug)
    return bugs


def _more_telling(by_edit: KnownBug, by_behaviour: KnownBug | None, crashed: bool) -> KnownBug:
    if by_behaviour is None or by_behaviour.vague or by_edit.sure:
        return by_edit
    if by_edit.vague or by_behaviour.slip:
        return by_behaviour
    # Many bugs crash alike, so there the edit says more about the cause.
    return by_edit if crashed or by_behaviour.symptom else by_behaviour


def _are_one(bug: Bug, other: Bug) -> bool:
    same_name = bug.known == other.known and not (bug.known and bug.known.vague)
    same_name = same_name and bug.function == other.function
    return same_name or (bug.place, bug.rules) == (other.place, other.rules)


def _difference(code: Code, edits: Sequence[Edit]) -> str:
    new = code.edited(edits).modules[code.module].text.split("\n")
    changed = [line for line in difflib.ndiff(code.lines, new) if line[0] in "-+"]
    changed = [line for line in changed if line.partition("#")[0].split() != ["+", "pass"]]
    texts = textwrap.dedent("\n".join(line[2:] for line in changed)).split("\n")
    return "\n".join(f"{line[0]} {text}" for line, text in zip(changed, texts, strict=False))
