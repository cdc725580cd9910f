"""Counts what happens in many random trees, without caring in which order `rng` is used."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from forest_kata.exercises.common.case import Drawing, Failure, TextTable
from forest_kata.exercises.common.chance import FAILING_SURPRISE, surprise
from forest_kata.exercises.common.yours import Yours
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.runner.flattening import fingerprint
from forest_kata.trees import Tree, nodes, place

MAX_DOUBLINGS = 6


def odd_count(
    yours: Yours,
    case: GrowCase,
    events: Callable[[Tree], Iterable[str]],
    chances: Mapping[str, float],
    trees: int = 100,
) -> Failure | None:
    """An event that happens far too often, or too seldom, for its chance.

    It grows `trees` trees from one `rng`, and keeps doubling that while the counts look odd.
    """
    counts: Counter[str] = Counter()
    grown = 0
    for doublings in range(MAX_DOUBLINGS + 1):
        # A new seed for each round, since not every way of using `rng` carries over between them.
        seeded = replace(case, seed=(case.seed or 0) + (doublings << 40))
        more = grown or trees
        forest = yours.keep([seeded] * more, yours.program.run([seeded.call()] * more))
        shapes = {fingerprint(tree): tree for tree in forest}  # few differ, and events are slow
        for shape, times in Counter(map(fingerprint, forest)).items():
            counts.update(dict.fromkeys(events(shapes[shape]), times))
        grown += more
        surprises = {event: surprise(counts[event], grown, p) for event, p in chances.items()}
        oddest = sorted(chances, key=lambda event: -surprises[event])
        if surprises[oddest[0]] < 1 + math.log(len(chances)):  # as odd as the oddest usually is
            break
        if surprises[oddest[0]] > FAILING_SURPRISE:
            rows = tuple(
                (event, f"{counts[event] / grown:.0%}", f"{chances[event]:.0%}")
                for event in chances
                if event in oddest[:6]
            )
            table = TextTable(("", "yours", "by chance"), rows, f"In {grown} trees")
            message = f"In {counts[oddest[0]]} of {grown} trees, {oddest[0]}. Chance gives about "
            message += f"{round(chances[oddest[0]] * grown)}."
            counted = Failure("frequency", message, tables=(table,), case=seeded, repeats=grown)
            yours.evidence = yours.broken_rule_so_far() or counted  # one wrong tree says more
            break
    return yours.evidence


def difference_on_repeating(yours: Yours, cases: Sequence[GrowCase]) -> Failure | None:
    """Where two trees differ, though they were grown from generators with the same seed."""
    trees = yours.answers([*cases, *cases])
    for case, first, second in zip(cases, trees, trees[len(cases) :], strict=False):
        if first != second:
            pairs = zip(nodes(first), nodes(second), strict=False)
            way = next(w for (w, a), (_, b) in pairs if a.get("feature") != b.get("feature"))
            message = f"The same seed gave two different trees. They first differ at {place(way)}."
            drawing = Drawing(second, way, "differs")
            yours.evidence = Failure("unrepeatable", message, drawing=drawing, case=case)
            break
    return yours.evidence
