"""The three challenges. Their numbers suit the shipped twins dataset and no other."""

from dataclasses import dataclass

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.statistics import Statistics


@dataclass(frozen=True)
class Challenge:
    id: str
    goal: str
    met: bool


def challenges(data: Dataset, forest: Statistics, bagging: Statistics) -> tuple[Challenge, ...]:
    """`bagging` has as many trees as `forest`."""
    if data.name != "twins":
        return ()
    # As they are shown: 0.3396 reads 0.340, which is not below 0.34.
    oob_error, correlation = (
        None if figure is None else round(figure, 3)
        for figure in (forest.oob_error, forest.correlation)
    )
    return (
        Challenge(
            "oob",
            "With 60 trees or more, reach an OOB error of 32% or less",
            forest.trees >= 60 and oob_error is not None and oob_error <= 0.32,
        ),
        Challenge(
            "correlation",
            "With 30 trees or more, bring the correlation below 0.34",
            forest.trees >= 30 and correlation is not None and correlation < 0.34,
        ),
        Challenge(
            "bagging",
            "With 60 trees or more, beat bagging on held-out error",
            forest.trees >= 60 and forest.held_out_error < bagging.held_out_error,
        ),
    )
