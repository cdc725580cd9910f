"""A learner's way through the course: each stage runs once those before it have passed."""

from collections.abc import Callable

from forest_kata.course.stages import STAGES, Stage, prerequisites
from forest_kata.judge.results import Report, StageResult
from forest_kata.judge.session import Judge
from forest_kata.learner.learner import Learner


def check(
    judge: Judge,
    learner: Learner,
    seed: int = 0,
    only: str | None = None,
    first: str | None = None,
    show: Callable[[Report], None] = lambda report: None,
) -> Report:
    """Run the unlocked stages, beginning with `first`, or else `only` one, locked or not."""
    results: dict[str, StageResult] = {}

    def standing(stage: Stage) -> StageResult:
        earlier = [results[before.id] for before in prerequisites(stage) if before.id in results]
        if only not in (None, stage.id) or any(result.status != "passed" for result in earlier):
            return StageResult(stage.id, "locked")
        return results.get(stage.id, StageResult(stage.id, "waiting"))

    def report() -> Report:
        return Report(tuple(map(standing, STAGES.values())), seed, only)

    def record(result: StageResult) -> None:
        results[result.id] = result
        show(report())

    for stage in sorted(STAGES.values(), key=lambda stage: stage.id != first):
        if standing(stage).status == "waiting":
            record(judge.run_stage(stage, learner, seed, before_diagnosis=record))
    return report()
