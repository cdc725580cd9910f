"""Wrong ways to draw a subset, or to choose within one, as exact distributions of the root."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations, product

type Draw = tuple[int, ...]
type Grades = tuple[int, ...]
"""How good each feature is. Grade 0 gains nothing."""


def fair(width: int, size: int) -> Iterable[Draw]:
    return permutations(range(width), size)


def best(draw: Sequence[int], grades: Grades) -> int | None:
    return first_best(sorted(draw), grades)


def first_best(draw: Sequence[int], grades: Grades) -> int | None:
    return max((j for j in draw if grades[j]), key=grades.__getitem__, default=None)


@dataclass(frozen=True, eq=False)
class Sampler:
    draws: Callable[[int, int], Iterable[Draw]] = fair
    """Equally likely subsets, given the number of features and max_features."""
    pick: Callable[[Draw, Grades], int | None] = best
    useful_only: bool = False


@cache
def chances(sampler: Sampler, grades: Grades, size: int) -> dict[int | None, float]:
    """The chance of each feature at the root, and of None, a leaf."""
    pool = [j for j, grade in enumerate(grades) if grade or not sampler.useful_only]
    draws = [
        tuple(pool[i] for i in draw) for draw in sampler.draws(len(pool), min(size, len(pool)))
    ]
    counts = Counter(sampler.pick(draw, grades) for draw in draws or [()])
    return {root: counts[root] / counts.total() for root in (None, *range(len(grades)))}


def _position(order: Callable[[Draw], Sequence[int]]) -> Sampler:
    def pick(draw: Draw, grades: Grades) -> int | None:
        feature = first_best(order(draw), grades)
        return None if feature is None else order(draw).index(feature)

    return Sampler(pick=pick)


def _misread(order: Callable[[Draw], Sequence[int]]) -> Sampler:
    """Column i is searched, and the i-th drawn feature is stored."""

    def pick(draw: Draw, grades: Grades) -> int | None:
        position = best(range(len(draw)), grades)
        return None if position is None else order(draw)[position]

    return Sampler(pick=pick)


def _coin_flips(width: int, size: int) -> Iterable[Draw]:
    for flips in product(range(width), repeat=width):
        yield tuple(j for j, flip in enumerate(flips) if flip < size)


def _or_else(draw: Draw, grades: Grades) -> int | None:
    found = best(draw, grades)
    return best(range(len(grades)), grades) if found is None else found


def _sized(size: Callable[[int, int], int]) -> Sampler:
    return Sampler(lambda d, k: combinations(range(d), max(0, min(d, size(d, k)))))


RIGHT = Sampler()
RIVALS: dict[str, list[Sampler]] = {
    "with_replacement": [Sampler(lambda d, k: product(range(d), repeat=k))],
    "subset_too_large": [_sized(lambda d, k: k + 1), _sized(lambda d, k: max(k, 2))],
    "subset_too_small": [_sized(lambda d, k: k - 1), _sized(lambda d, k: max(1, k - 1))],
    "subset_size_not_max_features": [
        _sized(lambda d, k: 1),
        _sized(lambda d, k: math.isqrt(d)),
        _sized(lambda d, k: math.ceil(math.sqrt(d))),
        _sized(lambda d, k: min(k, math.isqrt(d))),
        _sized(lambda d, k: math.isqrt(k)),
        _sized(lambda d, k: d - k),
    ],
    "subset_size_varies": [
        Sampler(_coin_flips),
        Sampler(lambda d, k: (draw for draw in _coin_flips(d, k) if draw)),
        Sampler(lambda d, k: (draw[:n] for draw in fair(d, k) for n in range(1, k + 1))),
    ],
    "last_feature_never_drawn": [Sampler(lambda d, k: fair(d - 1, min(k, d - 1)))],
    "first_feature_never_drawn": [Sampler(lambda d, k: permutations(range(1, d), min(k, d - 1)))],
    "subset_of_neighbours": [
        Sampler(lambda d, k: (tuple(range(s, s + k)) for s in range(d - k + 1))),
        Sampler(lambda d, k: (tuple(j % d for j in range(s, s + k)) for s in range(d))),
    ],
    "subset_position_stored": [_position(sorted), _position(list)],
    "subset_position_searched": [_misread(sorted), _misread(list)],
    "tie_by_draw_order": [Sampler(pick=first_best)],
    "subset_tie_to_highest": [
        Sampler(pick=lambda draw, grades: first_best(sorted(draw, reverse=True), grades))
    ],
    "subset_not_compared": [
        Sampler(pick=lambda draw, grades: next((j for j in draw if grades[j]), None)),
        Sampler(pick=lambda draw, grades: next((j for j in sorted(draw) if grades[j]), None)),
    ],
    "falls_back": [Sampler(pick=_or_else)],
    "draws_among_varying": [Sampler(useful_only=True)],
}
