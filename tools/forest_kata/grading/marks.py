"""A mark is the rubric's points, less one cost for each bug."""

from collections.abc import Mapping, Sequence

from forest_kata.checking.report import Bug
from forest_kata.course.stages import RULES, STAGES

TOGETHER = "together"
SLIP_SHARE = 0.5


def group_of(rule: str) -> str:
    """The function that a rule is about, unless its tests call several."""
    return TOGETHER if STAGES[RULES[rule].stage].combines else RULES[rule].function


def tidy(points: float) -> float:
    """Without the noise of adding floats, and without ".0"."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def points_by_group(points: Mapping[str, float]) -> dict[str, float]:
    groups = sorted(dict.fromkeys(map(group_of, points)), key=lambda group: group == TOGETHER)
    return {g: tidy(sum(n for rule, n in points.items() if group_of(rule) == g)) for g in groups}


def charges(
    bugs: Sequence[Bug], points: Mapping[str, float], group: str
) -> list[tuple[Bug, float]]:
    """The bugs that break one function's rules, each with what it takes from that function."""
    return [
        (bug, tidy(sum(paid for rule, paid in cost.items() if group_of(rule) == group)))
        for bug, cost in zip(bugs, costs_of(bugs, points), strict=True)
        if any(group_of(rule) == group and rule in points for rule in bug.rules)
        if bug.place or any(group_of(rule) == group for rule in cost)
    ]


def costs_of(bugs: Sequence[Bug], points: Mapping[str, float]) -> list[dict[str, float]]:
    """For each bug, the points that it takes from each rule.

    A bug costs its rule's points. If an earlier bug has had those, they come from the function's
    other rules, until the function has none left.
    """
    left, costs = dict(points), [dict[str, float]() for _ in bugs]
    # Work that is missing loses its own rules, so those must not be drawn on for other bugs.
    for bug, cost in sorted(
        zip(bugs, costs, strict=True), key=lambda pair: pair[0].place is not None
    ):
        for rule in (rule for rule in bug.rules if rule in points):
            owed = points[rule] * (SLIP_SHARE if bug.is_slip else 1)
            others = [other for other in points if group_of(other) == group_of(rule)]
            for payer in [rule] if bug.unwritten or not bug.explained else [rule, *others]:
                if paid := min(owed, left[payer]):
                    cost[payer] = cost.get(payer, 0) + paid
                    left[payer] -= paid
                    owed -= paid
    return costs
