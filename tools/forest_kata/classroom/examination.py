"""Runs every stage on one submission, whatever the stages before it gave."""

from dataclasses import dataclass, replace

from forest_kata.classroom.proctor import Proctor
from forest_kata.course.stages import CORE, STAGES, Stage
from forest_kata.judge.results import Outcome, Report, StageResult
from forest_kata.judge.session import Judge
from forest_kata.learner.calls import Runner
from forest_kata.learner.learner import Learner
from forest_kata.learner.solution import Solution

_SIDE_EFFECTS = ("changes_arguments", "shares_results")


@dataclass(frozen=True)
class Examination:
    report: Report
    outcomes: tuple[Outcome, ...]
    """The report's, but with each side effect moved to the one rule that forbids it."""
    supplied: tuple[str, ...]
    """The functions for which later stages used the reference."""
    undrawn: frozenset[str]
    """The stages about subsets in which the code never drew one from `rng`."""


def examine(judge: Judge, process: Runner, solution: Solution, seed: int) -> Examination:
    proctor = Proctor(process)
    learner = Learner(replace(solution, away_from_home=True), [proctor])
    results: list[StageResult] = []
    outcomes: list[Outcome] = []
    undrawn = set()
    for stage in STAGES.values():
        for function in _to_supply(stage, outcomes, learner.solution):
            proctor.forgive(function)
            learner = Learner(learner.solution.supplying(function), [proctor])
        proctor.asked_for_subsets = False
        results.append(judge.run_stage(stage, learner, seed, every_rule=True))
        if side_effects := _side_effects(results[-1]):
            proctor.overlooks_side_effects = True
            outcomes += judge.run_stage(stage, learner, seed, every_rule=True).outcomes
            proctor.overlooks_side_effects = False
        outcomes += side_effects or results[-1].outcomes
        if proctor.asked_for_subsets and not proctor.drew_subsets:
            undrawn.add(stage.id)
    report = Report(tuple(results), seed)
    return Examination(report, tuple(outcomes), learner.solution.supplied, frozenset(undrawn))


def _to_supply(stage: Stage, outcomes: list[Outcome], solution: Solution) -> list[str]:
    """Broken functions that a stage builds on: any of the core's for a bonus, else the first."""
    settled = {f for before in (CORE if stage.bonus else CORE[:1]) for f in before.functions}
    broken = {outcome.problem.function for outcome in outcomes if outcome.problem}
    return sorted((broken & settled) - set(solution.supplied))


def _side_effects(result: StageResult) -> list[Outcome]:
    problems = (outcome.problem for outcome in result.outcomes if outcome.problem)
    return [
        Outcome(rule, replace(problem, rule=rule))
        for problem in problems
        if problem.diagnosis and problem.diagnosis.id in _SIDE_EFFECTS
        if (rule := problem.diagnosis.rule or problem.rule)
    ]
