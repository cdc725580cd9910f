"""Checks a solution from start to finish: first the verdicts, then the bugs behind them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from forest_kata.checking.report import Report, StageResult
from forest_kata.checking.stage import run_stage, run_stages
from forest_kata.course.stages import CORE, RULES, STAGES, Stage, prerequisites
from forest_kata.runner.calls import Runner
from forest_kata.runner.program import Program
from forest_kata.runner.solution import Solution


def check(
    solution: Solution,
    runners: Sequence[Runner],
    seed: int = 0,
    only: str | None = None,
    in_hand: str | None = None,
) -> Iterator[Report]:
    """A learner's check: the unlocked stages, from `in_hand`, or else `only` one, locked or not.

    Each report knows more than the one before, and the last is the whole.
    """
    solution = solution.with_helpers_judged() if only else solution
    program, results = Program(solution, runners), dict[str, StageResult]()

    def standing(stage: Stage) -> StageResult:
        earlier = [results[before.id] for before in prerequisites(stage) if before.id in results]
        if only not in (None, stage.id) or any(result.status != "passed" for result in earlier):
            return StageResult(stage.id, "locked")
        return results.get(stage.id, StageResult(stage.id, "waiting"))

    def report() -> Report:
        return Report(solution, tuple(map(standing, STAGES.values())), seed, only, in_hand=in_hand)

    for stage in sorted(STAGES.values(), key=lambda stage: stage.id != in_hand):
        if standing(stage).status == "waiting":
            results[stage.id] = run_stage(stage, program, seed, showcases=True)
            yield report()
    if any(result.status == "failed" for result in report().stages):
        yield from _with_bugs(report(), runners)


def check_for_grading(
    solution: Solution, runners: Sequence[Runner], seed: int, counted: Collection[str]
) -> Report:
    """Every stage runs, with the reference in place of a broken function that it builds on.

    `counted` are the rules that earn points.
    """
    if any(RULES[rule].function in solution.helper_homes for rule in counted):
        solution = solution.with_helpers_judged()
    program = Program(solution, runners)
    results = run_stages(CORE, program, seed)  # starting pytest for each would add a tenth
    for stage in list(STAGES.values())[len(results) :]:
        broken = {failure.function for result in results for failure in result.failures}
        program = program.supplying(broken & stage.builds_on)
        results.append(run_stage(stage, program, seed))
    report = Report(solution, tuple(results), seed)
    return [report, *_with_bugs(report, runners)][-1]


def _with_bugs(report: Report, runners: Sequence[Runner]) -> Iterator[Report]:
    from forest_kata.checking.bugs import BugFinder  # right code need not wait for this to load

    for bugs in BugFinder(report, runners).find():
        yield replace(report, bugs=bugs)
