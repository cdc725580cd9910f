"""A mark is the rubric's points, less one cost for each bug."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from forest_kata.checking.report import Bug
from forest_kata.course.stages import RULES, STAGES

TOGETHER = "together"
# Fitted to labelled drafts: a fair mark loses about this much, however small the rule.
MAIN_COST, DETAIL_COST = 10, 7
MAIN_RULE_POINTS = 5
SLIP_SHARE = 0.5


@dataclass(frozen=True)
class Rubric:
    points: Mapping[str, float]
    """For each rule that counts."""
    costs: Mapping[str, float]
    """Of one bug that breaks that rule."""

    @classmethod
    def of(cls, bonus: Collection[str], chosen: Mapping[str, float]) -> "Rubric":
        """With the optional stages in `bonus`. A rule with `chosen` points costs just those."""
        rules = [
            rule for rule in RULES.values() if rule.stage in bonus or not STAGES[rule.stage].bonus
        ]
        points = {rule.id: chosen.get(rule.id, rule.points) for rule in rules}
        usual = {r.id: MAIN_COST if r.points >= MAIN_RULE_POINTS else DETAIL_COST for r in rules}
        return cls(points, {rule: chosen.get(rule, cost) for rule, cost in usual.items()})

    @property
    def max_score(self) -> float:
        return tidy(sum(self.points.values()))

    @property
    def groups(self) -> dict[str, float]:
        """Each function's points."""
        groups = sorted(dict.fromkeys(map(group_of, self.points)), key=TOGETHER.__eq__)
        return {group: _within(self.points, group) for group in groups}

    def score(self, bugs: Sequence[Bug]) -> float:
        lost = sum(sum(taken.values()) for taken in self.deductions(bugs).values())
        return tidy(max(0, sum(self.points.values()) - lost))

    def counts(self, bug: Bug) -> bool:
        return any(rule in self.points for rule in bug.rules)

    def deductions(self, bugs: Sequence[Bug]) -> dict[Bug, dict[str, float]]:
        """For each bug, the points that it takes from each rule.

        Work that is missing or not understood loses its rules' own points. A bug takes its cost
        from its rule and then from the function's others, until the function has none left.
        """
        left, taken = dict(self.points), {bug: dict[str, float]() for bug in bugs}
        for bug in sorted(bugs, key=lambda bug: bug.has_fixed_cost):
            for rule in filter(self.points.__contains__, bug.rules):
                owed, payers = self.points[rule], [rule]
                if bug.has_fixed_cost:
                    owed = self.costs[rule] * (SLIP_SHARE if bug.is_slip else 1)
                    payers += [other for other in self.points if group_of(other) == group_of(rule)]
                for payer in payers:
                    if paid := min(owed, left[payer]):
                        taken[bug][payer] = paid
                        left[payer] -= paid
                        owed -= paid
        return taken

    def charges(self, bugs: Sequence[Bug], group: str) -> list[tuple[Bug, float]]:
        """The bugs that count against one function, each with what it takes from it."""
        return [
            (bug, _within(taken, group))
            for bug, taken in self.deductions(bugs).items()
            if _within(taken, group) or (bug.place and self.counts(bug) and bug.function == group)
        ]


def group_of(rule: str) -> str:
    """The function that a rule is about, unless its tests call several."""
    return TOGETHER if STAGES[RULES[rule].stage].combines else RULES[rule].function


def group_title(group: str) -> str:
    return "the three together" if group == TOGETHER else group


def tidy(points: float) -> float:
    """Without the noise of adding floats, and without ".0"."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def _within(points: Mapping[str, float], group: str) -> float:
    return tidy(sum(number for rule, number in points.items() if group_of(rule) == group))
