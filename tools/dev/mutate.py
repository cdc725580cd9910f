"""Mutates kata/solutions/ with cosmic-ray's operators, and lets the stages alone judge each mutant.

A mutant that passes must be explained in mutants.toml.
"""

import ast
import sys
import tomllib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from forest_kata.checking.stage import run_stage
from forest_kata.cli.workers import workers
from forest_kata.course.paths import SOLUTIONS
from forest_kata.course.stages import CORE, EXERCISES, STAGES
from forest_kata.runner.client import core_count
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program


class Mutant(NamedTuple):
    exercise: str
    text: str
    line: str
    """The mutated line or, if one was removed, that line."""


def mutants(exercise: str) -> Iterator[Mutant]:
    original = (SOLUTIONS / f"{exercise}.py").read_text(encoding="utf-8")
    operators = (get_operator(name) for name in operator_names())
    for operator in (kind() for kind in operators if not kind.arguments()):
        for occurrence in count():
            if (text := mutate_code(original, operator, occurrence)) is None:
                break
            if _without_annotations(text) == _without_annotations(original):
                continue  # they are never evaluated
            pairs = zip(original.splitlines(), text.splitlines(), strict=False)
            if changed := next((new for old, new in pairs if old != new), None):
                yield Mutant(exercise, text, " ".join(changed.partition("  #")[0].split()))


def _without_annotations(text: str) -> str:
    for node in ast.walk(tree := ast.parse(text)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ast.dump(tree)


def survivors(batch: Sequence[Mutant]) -> list[Mutant]:
    reference = read_solution(SOLUTIONS)

    def survives(mutant: Mutant) -> bool:
        source = replace(reference.modules[mutant.exercise], text=mutant.text)
        modules = reference.modules | {mutant.exercise: source}
        program = Program(replace(reference, modules=modules), started)
        own = [stage for stage in STAGES.values() if stage.exercise == mutant.exercise]
        # A bonus stage never counts against the core, so it may not rescue the core's tests.
        stages = own if own[0].bonus else CORE
        return all(run_stage(stage, program, seed=0).status == "passed" for stage in stages)

    with workers(1) as started:
        return list(filter(survives, batch))


def main() -> int:
    everyone = [mutant for exercise in sys.argv[1:] or EXERCISES for mutant in mutants(exercise)]
    with ProcessPoolExecutor() as pool:
        batches = [everyone[start :: core_count()] for start in range(core_count())]
        alive = sorted(mutant for batch in pool.map(survivors, batches) for mutant in batch)
    reasons = tomllib.loads(Path(__file__).with_name("mutants.toml").read_text(encoding="utf-8"))
    explained = {line for entry in reasons["survivor"] for line in entry["lines"]}
    unexplained = [mutant for mutant in alive if mutant.line not in explained]
    for mutant in unexplained:
        print(f"{mutant.exercise}: {mutant.line}")
    print(f"{len(everyone)} mutants, {len(alive)} survived, {len(unexplained)} unexplained")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
