"""Tells bad luck from a bug."""

import math
from collections.abc import Callable

from forest_kata.exercises.common.case import Case, Failure
from forest_kata.exercises.common.yours import Yours

# A right solution reaches a surprise of s with a probability below 2 * exp(-s).
FAILING_SURPRISE = 24.0


def surprise(count: int, trials: int, chance: float) -> float:
    """The exponent of the Chernoff bound on seeing `count` successes."""
    return sum(
        seen * math.log(seen / (trials * expected)) if expected > 1e-12 else math.inf
        for seen, expected in ((count, chance), (trials - count, 1 - chance))
        if seen
    )


def seed_ignored(yours: Yours, seeded: Callable[[int], Case]) -> Failure | None:
    """The same seed must give the same answer, and other seeds must not all give that answer."""
    cases = [seeded(yours.seed + n) for n in range(12)]
    answers = yours.answers(cases)
    if answers != yours.answers(cases):
        message = "Generators with the same seed gave different answers."
        yours.evidence = Failure("ignores_rng", message, case=cases[0])
    elif all(answer == answers[0] for answer in answers):
        message = f"{len(cases)} different seeds all gave the same answer."
        yours.evidence = Failure("fixed_seed", message, case=cases[0])
    return yours.evidence
