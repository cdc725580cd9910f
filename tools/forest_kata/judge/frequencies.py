"""Tests how often things happen in random trees, without caring in which order `rng` is used."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from forest_kata.judge.cases import GrowCase
from forest_kata.judge.examiner import Examiner, Mistake, accept
from forest_kata.judge.flaw import Flaw
from forest_kata.judge.results import Drawing, Evidence, Table
from forest_kata.judge.trees import Tree, nodes, place
from forest_kata.learner.calls import Reply
from forest_kata.learner.plain import fingerprint

# A right solution reaches a surprise of s with a probability below 2 * exp(-s).
DAMNING = 24.0
MAX_DOUBLINGS = 6


def surprise(count: int, trials: int, chance: float) -> float:
    """The exponent of the Chernoff bound on seeing `count` successes."""
    return sum(
        seen * math.log(seen / (trials * expected)) if expected > 1e-12 else math.inf
        for seen, expected in ((count, chance), (trials - count, 1 - chance))
        if seen
    )


def assert_frequencies(
    yours: Examiner,
    case: GrowCase,
    events: Callable[[Tree], Iterable[str]],
    chances: Mapping[str, float],
    trees: int = 100,
) -> None:
    """Grow `trees` trees from one `rng`, and keep doubling that while the counts look odd."""
    counts: Counter[str] = Counter()
    events_of: dict[Hashable, list[str]] = {}
    grown = 0
    for doublings in range(MAX_DOUBLINGS + 1):
        # A new seed for each round, since not every way of using `rng` carries over between them.
        seeded = replace(case, seed=(case.seed or 0) + (doublings << 40))
        call = seeded.call()
        shapes: Counter[Hashable] = Counter()
        for reply in yours.learner.run([call] * (grown or trees)):
            grown += 1
            try:
                accept(call, reply)
                if (key := fingerprint(reply.value)) not in events_of:
                    events_of[key] = list(events(accept(call, reply, case)))
            except Mistake as mistake:
                raise replace(mistake, case=seeded, repeats=grown) from None
            shapes[key] += 1
        for key, times in shapes.items():
            counts.update(dict.fromkeys(events_of[key], times))
        surprises = {event: surprise(counts[event], grown, p) for event, p in chances.items()}
        oddest = sorted(chances, key=lambda event: -surprises[event])
        if surprises[oddest[0]] < 1 + math.log(len(chances)):  # as odd as the oddest usually is
            return
        if surprises[oddest[0]] > DAMNING:
            rows = tuple(
                (event, f"{counts[event] / grown:.0%}", f"{chances[event]:.0%}")
                for event in chances
                if event in oddest[:6]
            )
            table = Table(("", "yours", "by chance"), rows, f"In {grown} trees")
            message = f"In {counts[oddest[0]]} of {grown} trees, {oddest[0]}. Chance gives about "
            message += f"{round(chances[oddest[0]] * grown)}."
            flaw = Flaw("frequency", message, Evidence(tables=(table,)))
            raise Mistake(call, replace(reply, printed=""), flaw, seeded, repeats=grown)


def assert_reproducible(yours: Examiner, cases: Sequence[GrowCase]) -> None:
    trees = yours.answers([*cases, *cases])
    for case, first, second in zip(cases, trees, trees[len(cases) :], strict=False):
        if first != second:
            pairs = zip(nodes(first), nodes(second), strict=False)
            way = next(w for (w, a), (_, b) in pairs if a.get("feature") != b.get("feature"))
            message = f"The same seed gave two different trees. They first differ at {place(way)}."
            evidence = Evidence(drawing=Drawing(second, way, "differs"))
            raise Mistake(case.call(), Reply(second), Flaw("unrepeatable", message, evidence), case)
