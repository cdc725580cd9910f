"""Judging answers that are numbers, and randomness that must come from `rng`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from forest_kata.judge.cases import Case
from forest_kata.judge.examiner import Examiner, Mistake
from forest_kata.judge.flaw import Flaw, brief
from forest_kata.judge.results import Evidence
from forest_kata.learner.calls import Reply


@dataclass(frozen=True, eq=False)
class About:
    """Equal to any number that is close enough."""

    value: float
    tolerance: float = 1e-9

    def __eq__(self, other: object) -> bool:
        number = other.value if isinstance(other, About) else other
        return isinstance(number, int | float) and abs(number - self.value) <= self.tolerance

    def __hash__(self) -> int:
        return hash(round(self.value, 6))

    def __repr__(self) -> str:
        return f"about {self.value:.2g}" if self.tolerance > 1e-6 else f"{self.value:.6g}"


def wrong(kind: str, message: str, got: Any, expected: str, **evidence: Any) -> Flaw:
    if got is None:
        kind, message = "returns_nothing", "The function returned None."
    return Flaw(kind, message, Evidence(brief(got), expected, **evidence))


def numbers_in(value: Any, count: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == count
        and all(isinstance(number, int | float) for number in value)
    )


def assert_follows_the_seed(yours: Examiner, seeded: Callable[[int], Case]) -> None:
    """The same seed gives the same answer, and other seeds do not all give that answer."""
    cases = [seeded(yours.seed + n) for n in range(12)]
    answers = yours.answers(cases)
    flaw = None
    if answers != yours.answers(cases):
        flaw = Flaw("ignores_rng", "Generators with the same seed gave different answers.")
    elif all(answer == answers[0] for answer in answers):
        flaw = Flaw("fixed_seed", f"{len(cases)} different seeds all gave the same answer.")
    if flaw:
        raise Mistake(cases[0].call(), Reply(), flaw, cases[0])
