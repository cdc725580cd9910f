"""Judging answers that are numbers."""

from dataclasses import dataclass
from typing import Any

from forest_kata.exercises.common.case import Failure
from forest_kata.wording import brief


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


def wrong(kind: str, message: str, got: Any, expected: str, **evidence: Any) -> Failure:
    if got is None:
        kind, message = "returns_nothing", "The function returned None."
    return Failure(kind, message, brief(got), expected, **evidence)


def numbers_in(value: Any, count: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == count
        and all(isinstance(number, int | float) for number in value)
    )
