"""Names a bug in the feature subsets, from many trees grown on tell-tale datasets."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Failure, failure_on
from forest_kata.exercises.common.chance import surprise
from forest_kata.exercises.common.naming import name_failure
from forest_kata.exercises.common.observe import replies_to
from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.datasets import copies, graded, one_useful
from forest_kata.exercises.grow.probes import probes
from forest_kata.exercises.subsets.wrong_draws import RIGHT, RIVALS, Grades, Sampler, chances
from forest_kata.runner.program import Program
from forest_kata.trees import Array, Way, nodes

STUMPS, TREES, WIDTH = 150, 24, 6
UNLIKELY = 11.0
UP, DOWN, ZIGZAG = (1, 2, 3, 4, 5), (5, 4, 3, 2, 1), (5, 2, 4, 1, 3)
LEVEL, NEEDLE = (2, 2, 2, 2, 2), (0, 0, 2, 0, 0)
DESIGNS = [(UP, 1), (UP, 2), (DOWN, 2), (ZIGZAG, 2), (ZIGZAG, 3), (UP, 4), (LEVEL, 2), (NEEDLE, 2)]
type Splits = dict[Way, int]
"""The feature at each split of one tree."""


def name_bug(program: Program, failure: Failure) -> str | None:
    case = failure.case
    assert isinstance(case, GrowCase)
    # A bug that has nothing to do with subsets may have shown first with one.
    if general := failure_on(program, [replace(case, max_features=None)]):
        return name_failure(program, general)
    steps = _mixed_up_numbers, _source_of_randomness, _draw, _between_splits, _other_shapes
    if name := next(filter(None, (step(program) for step in steps)), None):
        return name
    if general := failure_on(program, probes()):
        return name_failure(program, general)
    if not _fit(_roots(program, graded(UP), 2, STUMPS) or Counter([None] * STUMPS), RIGHT, UP, 2):
        return None
    if type(case.max_features) is not int and _only_python_integers_work(program):
        return "numpy_integer_ignored"
    if failure.kind != "frequency":
        return None
    # Every tree was a possible one and nothing is grossly wrong, so the odds are slightly off.
    return "draw_not_uniform" if case.max_depth == 1 else "draws_not_independent"


def _only_python_integers_work(program: Program) -> bool:
    size: Any = np.int64(2)
    roots = _roots(program, graded(UP), size, STUMPS)
    return roots is None or not _fit(roots, RIGHT, UP, 2)


def _grown(
    program: Program, case: GrowCase, count: int, reseed: bool = False
) -> list[Splits] | None:
    """Trees from one `rng`, or each from a seed of its own. None if any is not a tree."""
    calls = [replace(case, seed=seed).call() for seed in range(count)] if reseed else []
    trees = [reply.value for reply in replies_to(program, calls or [case.call()] * count)]
    if any(misshapen(tree, case.X.shape[1]) for tree in trees):
        return None
    return [{way: n["feature"] for way, n in nodes(tree) if "value" not in n} for tree in trees]


def _roots(
    program: Program, data: tuple[Array, Array], size: int, count: int
) -> Counter[int | None] | None:
    stumps = _grown(program, GrowCase(*data, 1, size, seed=0), count)
    return Counter(stump.get(()) for stump in stumps) if stumps else None


def _mixed_up_numbers(program: Program) -> str | None:
    """Column j is moved to lie near 10 * j, so a threshold tells which column was searched."""
    X, y = graded(ZIGZAG)
    plain = GrowCase(X, y, 1, max_features=2, seed=0)
    moved = replace(plain, X=X + 10 * np.arange(len(ZIGZAG)))
    stumps = [reply.value for reply in replies_to(program, [moved.call()] * TREES)]
    try:
        stored = [stump["feature"] for stump in stumps]
        searched = [stump["threshold"] // 10 for stump in stumps]
    except (KeyError, TypeError):
        # Dividing one column at another's threshold leaves a side empty, but only once moved.
        roots = _roots(program, (X, y), 2, TREES)
        return "subset_position_stored" if roots and set(roots) <= {0, 1} else None
    if stored == searched:
        return None
    if all(feature in (0, 1) for feature in stored):
        return "subset_position_stored"
    return "subset_position_searched" if set(searched) <= {0, 1} else None


def _source_of_randomness(program: Program) -> str | None:
    case = GrowCase(*copies(WIDTH), 9, max_features=1, seed=0)
    first, again = (_grown(program, case, TREES, reseed=True) for _ in range(2))
    if not first or not again:
        stump_works = _grown(program, replace(case, max_depth=1), 1)
        [reply] = replies_to(program, [case.call()])
        lost = reply.crash and "'NoneType' object has no attribute" in reply.crash.detail
        return "rng_not_passed_down" if stump_works and lost else None
    if first != again:
        same_roots = all(a.get(()) == b.get(()) for a, b in zip(first, again, strict=True))
        return "rng_not_passed_down" if same_roots else "rng_not_used"
    if all(tree == first[0] for tree in first):
        return _never_varies(program, case)
    shared = _grown(program, case, TREES)
    return "rng_not_advanced" if shared and all(tree == shared[0] for tree in shared) else None


def _never_varies(program: Program, case: GrowCase) -> str | None:
    fresh = []
    for seed in range(8):
        program.load_afresh()
        fresh.append(_grown(program, replace(case, seed=seed), 1))
    if any(trees != fresh[0] for trees in fresh):
        return "subset_remembered"
    designs = [(UP, 1), (UP, 2), (UP, 3), (DOWN, 1), (DOWN, 2), (DOWN, 3), (ZIGZAG, 1)]
    seen = [_roots(program, graded(grades), size, count=12) for grades, size in designs]
    if not all(roots and len(roots) == 1 for roots in seen):
        return None
    always: list[Any] = [next(iter(roots)) for roots in seen if roots]
    fixed = {
        (4, 4, 4, 0, 0, 0, 0): "max_features_ignored",
        (0, 1, 2, 0, 0, 0, 0): "first_features_only",
    }
    return fixed.get(tuple(always), "rng_reseeded")


def _draw(program: Program, count: int = STUMPS) -> str | None:
    seen = {design: _roots(program, graded(design[0]), design[1], count) for design in DESIGNS}
    varying = _roots(program, one_useful(len(NEEDLE), NEEDLE.index(2)), 2, count)

    def fits(sampler: Sampler) -> bool:
        return _fit(varying, replace(sampler, useful_only=False), NEEDLE, 2) and all(
            _fit(roots, sampler, *design) for design, roots in seen.items()
        )

    if sum(roots is None for roots in seen.values()) > len(seen) // 2 or fits(RIGHT):
        unlucky_draw_crashes = varying is None and seen[UP, 1] and seen[UP, 2]
        return "no_gain_not_handled" if unlucky_draw_crashes else None
    names = [name for name, samplers in RIVALS.items() if any(map(fits, samplers))]
    if len(names) > 1 and count == STUMPS:
        return _draw(program, 6 * STUMPS)
    if names:
        return names[0] if len(names) == 1 else None
    if all(_fit(roots, RIGHT, *design) for design, roots in seen.items() if design[0] != LEVEL):
        return None if _fit(seen[LEVEL, 2], RIGHT, LEVEL, 2) else "tie_not_lowest_in_subset"
    # With one feature in the subset nothing is compared, so the root is simply the draw.
    one = seen[UP, 1]
    return "draw_not_uniform" if one and not one[None] and not _fit(one, RIGHT, UP, 1) else None


def _fit(roots: Counter[int | None] | None, sampler: Sampler, grades: Grades, size: int) -> bool:
    return roots is None or all(
        surprise(roots[root], roots.total(), chance) < UNLIKELY
        for root, chance in chances(sampler, grades, size).items()
    )


def _between_splits(program: Program) -> str | None:
    """With equal columns and one feature a split, a tree is a record of all its draws."""
    if failure_on(program, [replace(case, max_features=1, seed=0) for case in probes()[:32]]):
        return None  # these bugs only change the odds, so each tree on its own is a possible one
    trees = _grown(program, GrowCase(*copies(WIDTH), 9, max_features=1, seed=0), 3 * TREES)
    if not trees or len({tree.get(()) for tree in trees}) == 1:
        return None
    ways = [way for way in trees[0] if all(way in tree for tree in trees)]
    used = {way: [tree[way] for tree in trees] for way in ways}
    if any(set(features) == {0} for features in used.values()):
        return "max_features_not_passed_down"
    if any(len(set(features)) == 1 for features in used.values()):
        return "rng_not_passed_down"
    pairs = list(combinations(ways, 2))
    equal = {(a, b) for a, b in pairs if used[a] == used[b]}
    same_level = {(a, b) for a, b in pairs if len(a) == len(b)}
    siblings = {(a, b) for a, b in same_level if a[:-1] == b[:-1]}
    if equal:
        if len(equal) == len(pairs):
            return "subset_once_per_tree"
        if not siblings or not siblings <= equal:
            return "subset_reused"
        if _only_the_root_draws(program):
            return "rng_copied"
        return "subset_once_per_level" if equal == same_level else "subset_reused"
    parents = [(way[:-1], way) for way in ways if way]
    if parents and all(tree[a] != tree[b] for a, b in parents for tree in trees):
        return "used_features_not_drawn"
    return None


def _other_shapes(program: Program) -> str | None:
    """Bugs that show only with very few rows, or with many columns."""

    def lowest_of_subset(rows: int, width: int, size: int) -> bool:
        y = np.arange(rows) % 2
        roots = _roots(program, (np.tile(y[:, None] / 1, width), y), size, STUMPS)
        return roots is None or all(root is None or root <= width - size for root in roots)

    if lowest_of_subset(20, 5, 4) and not lowest_of_subset(2, 5, 4):
        return "subset_limited_by_rows"
    return None if lowest_of_subset(20, 10, 4) else "tie_not_lowest_in_subset"


def _only_the_root_draws(program: Program) -> bool:
    """Whether a stump and a tall tree leave the caller's generator in the same state."""
    calls = [GrowCase(*copies(WIDTH), max_depth, 1, seed=0).call() for max_depth in (1, 9)]
    replies_to(program, calls)
    after_stump, after_tree = (call.keywords["rng"].bit_generator.state for call in calls)
    return bool(after_stump == after_tree)
