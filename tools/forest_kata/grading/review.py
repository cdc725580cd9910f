"""What a person should look at in a student's code, whatever mark it gets."""

import sys
from collections.abc import Iterator, Sequence

from forest_kata.checking.report import Bug
from forest_kata.course.stages import EXERCISES, RULES
from forest_kata.grading.marks import Rubric
from forest_kata.runner.solution import Solution
from forest_kata.runner.statements import imports_in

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
    if any("solutions" in name.split(".") for name in imports_in(everything)):
        reasons.append(_IMPORTS_REFERENCE)
    for function in dict.fromkeys(RULES[rule].function for rule in rubric.points):
        if function in solution.homes:
            packages = _packages(solution, solution.homes[function], function, set())
            if others := sorted(set(packages) - _EXPECTED):
                reasons.append(f"{function} needs {', '.join(others)}")
    return list(dict.fromkeys(reasons))


def _packages(
    solution: Solution, module: str, name: str, seen: set[tuple[str, str]]
) -> Iterator[str]:
    """Those that a function needs, through the student's other files too."""
    for source, inner in solution.imported_by(module, name):
        if source not in solution.modules:
            yield source
        elif (source, inner) not in seen:
            seen.add((source, inner))
            yield from _packages(solution, source, inner, seen)
