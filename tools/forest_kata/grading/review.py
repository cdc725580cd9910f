"""What a person should look at in a student's code, whatever mark it gets."""

import ast
import sys
from collections.abc import Iterable, Iterator, Sequence

from forest_kata.checking.report import Bug
from forest_kata.course.stages import EXERCISES, RULES
from forest_kata.grading.marks import Rubric
from forest_kata.runner.solution import Solution
from forest_kata.runner.statements import Statement

_IMPORTS_REFERENCE = "imports the reference solution"
_BY_BUG = {
    "starts_processes": "starts processes",
    "uses_library_trees": "hands the work to a library's trees",
    "imports_reference": _IMPORTS_REFERENCE,
    "missing_function": "has a function missing or misnamed",
}
_EXPECTED = {"numpy", "kata", "given", "solutions", "", *EXERCISES, *sys.stdlib_module_names}


def reasons_to_look(solution: Solution, bugs: Sequence[Bug], rubric: Rubric) -> list[str]:
    reasons = [_BY_BUG[bug.known.id] for bug in bugs if bug.known and bug.known.id in _BY_BUG]
    everything = (
        each for source in solution.modules.values() for each in source.outline.statements
    )
    if any("solutions" in name.split(".") for name in _imported(everything)):
        reasons.append(_IMPORTS_REFERENCE)
    for function in dict.fromkeys(RULES[rule].function for rule in rubric.points):
        if function in solution.homes:
            packages = _packages(solution, solution.homes[function], function, set())
            if others := sorted(set(packages) - _EXPECTED):
                reasons.append(f"{function} needs {', '.join(others)}")
    return list(dict.fromkeys(reasons))


def _packages(solution: Solution, module: str, name: str, seen: set[str]) -> Iterator[str]:
    """Those that a function needs, through the student's other files too."""
    for imported in _imported(solution.modules[module].outline.needed([name])):
        package, _, inner = imported.removeprefix("kata.").partition(".")
        if package not in solution.modules:
            yield imported.partition(".")[0]
        elif imported not in seen:
            seen.add(imported)
            yield from _packages(solution, package, inner, seen)


def _imported(statements: Iterable[Statement]) -> Iterator[str]:
    """Dotted names, such as `kata.given.gini`."""
    for node in (node for each in statements if each.node for node in ast.walk(each.node)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = [*filter(None, [getattr(node, "module", None)])]
            yield from (".".join([*above, alias.name]) for alias in node.names)
