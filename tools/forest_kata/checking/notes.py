"""What a learner should know about how their files were read."""

import ast
import re
from pathlib import Path, PurePath

from forest_kata.course.paths import STAGE_TESTS
from forest_kata.course.stage_files import edited_stage_files
from forest_kata.course.stages import EXERCISE_OF, HELPERS
from forest_kata.runner.solution import KIT_GIVEN, Solution, meaning
from forest_kata.runner.source import Source
from forest_kata.runner.statements import Definition, Statement, is_docstring

PLACES_SHOWN = 3
_FOR_THE_KIT = re.compile(r"^(check|hint)\(|forest_kata")  # the cells of its own notebook


def notes_on(solution: Solution) -> list[str]:
    notes = []
    sources = {solution.source_of(f) for f in solution.written if f in solution.homes}
    unrun = [(s, line) for s in sorted(sources, key=lambda s: s.path) for line in _unneeded(s)]
    if unrun:
        places = (source.place(line) for source, line in unrun[:PLACES_SHOWN])
        short = dict.fromkeys(str(p._replace(file=PurePath(p.file).name)) for p in places)
        more = f" and {len(unrun) - PLACES_SHOWN} more" if unrun[PLACES_SHOWN:] else ""
        notes.append(f"Not run, as no function needs it: {'; '.join(short)}{more}.")
    if edited := _edited_helpers(solution):
        notes.append(f"The kit's own {' and '.join(edited)} is used. Your given.py has another.")
    return notes


def stage_file_notes(workspace: Path | None) -> list[str]:
    notes = []
    if edited := edited_stage_files(STAGE_TESTS):
        notes.append(
            f"This check ran stage files that differ from the kit's own: {', '.join(edited)}."
        )
    theirs = workspace and (workspace / "tests" / "stages").resolve()
    if theirs and theirs != STAGE_TESTS and (edited := edited_stage_files(theirs)):
        names = ", ".join(edited[:2]) + (" and others" if edited[2:] else "")
        notes.append(f"Stage files differ from the kit's own, which are used instead: {names}.")
    return notes


def _unneeded(source: Source) -> list[int]:
    outline = source.outline
    loose = [statement for statement in outline.statements if _does_something(statement)]
    needed = set(outline.needed([*outline.functions, *EXERCISE_OF]) if loose else [])
    return sorted({statement.first for statement in loose if statement not in needed})


def _does_something(statement: Statement) -> bool:
    node = statement.node
    is_main = isinstance(node, ast.If) and "__name__" in statement.uses
    is_constant = isinstance(node, ast.Assign) and not statement.uses
    return not (
        statement.is_import
        or isinstance(node, Definition)
        or is_docstring(node)
        or is_main
        or (node is not None and _FOR_THE_KIT.search(ast.unparse(node)))
        or is_constant
    )


def _edited_helpers(solution: Solution) -> list[str]:
    ours, theirs = solution.modules[KIT_GIVEN], solution.modules.get("given")
    if theirs is None or theirs.text == ours.text:
        return []
    return [
        helper
        for helper in HELPERS
        if helper in theirs.outline.definitions
        and meaning(theirs.outline.needed([helper])) != meaning(ours.outline.needed([helper]))
    ]
