"""Checks a tree node by node against the rows that reach it. It builds no tree to compare."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Drawing, Failure
from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.grow.evidence import arithmetic, gains_table, rows_table
from forest_kata.exercises.grow.gains import TOLERANCE, Cuts, cuts_of
from forest_kata.runner.flattening import fingerprint
from forest_kata.trees import Array, Tree, Way, place, winner
from forest_kata.wording import brief, plural

MIDPOINT_ULPS = 4
MAX_REMEMBERED = 4000
# Right solutions mostly grow the same trees, so a checker that stays warm audits each only once.
_passed: set[object] = set()


@dataclass(frozen=True)
class _Job:
    tree: Tree
    levels: int
    """How many levels of splits are allowed."""
    considered: int
    exact: bool


def audit(
    tree: Any, X: Array, y: Array, levels: int, max_features: int | None, exact: bool
) -> Failure | None:
    """What is wrong with the first wrong node.

    With `max_features`, a node is right if any subset of that size could have led to it.
    Either of two equally good thresholds is right, as rounding may decide, unless `exact`.
    """
    if (key := (*map(fingerprint, (tree, X, y)), levels, max_features, exact)) in _passed:
        return None
    job = _Job(tree, levels, max_features or X.shape[1], exact)
    root = _Node(job, (), tree, X, y, np.unique(y, return_inverse=True)[1])
    if failure := misshapen(tree, X.shape[1]) or root.check():
        return failure
    if len(_passed) > MAX_REMEMBERED:
        _passed.clear()
    _passed.add(key)
    return None


def is_midpoint(threshold: float, low: float, high: float) -> bool:
    return abs(threshold - (low + high) / 2) <= MIDPOINT_ULPS * math.ulp(max(-low, high))


@dataclass
class _Node:
    job: _Job
    way: Way
    node: Tree
    X: Array
    y: Array
    classes: Array

    @cached_property
    def cuts(self) -> Cuts:
        return cuts_of(self.X, self.classes)

    @property
    def subsets(self) -> bool:
        return bool(self.job.considered < self.X.shape[1])

    def check(self) -> Failure | None:
        labels = self.y.tolist()
        at_limit, pure = len(self.way) == self.job.levels, len(set(labels)) == 1
        if "value" in self.node:
            if not (at_limit or pure) and self.cuts.best.count(0) < self.job.considered:
                any_subset = " in every possible subset" if self.subsets else ""
                return self._choice("early_leaf", f"is a leaf, but some split gains{any_subset}")
            return self._check_label(labels)
        if at_limit or pure:
            kind, reason = "too_deep", "its depth has reached max_depth"
            if not at_limit:
                kind, reason = "needless_split", "its rows all have the same label"
            return self._failure(kind, f"is a split, but {reason}", _a_leaf(winner(labels)))
        feature = self.node["feature"]
        left = self.X[:, feature] <= self.node["threshold"]
        own = self._check_cut(feature, int(np.count_nonzero(left)) - 1)
        return own or self._child("left", left) or self._child("right", ~left)

    def _child(self, side: str, rows: Array) -> Failure | None:
        data = self.X[rows], self.y[rows], self.classes[rows]
        return _Node(self.job, (*self.way, side), self.node[side], *data).check()

    def _check_label(self, labels: list[Any]) -> Failure | None:
        got, right = self.node["value"], winner(labels)
        if got == right:
            return None
        tied = labels.count(got) == labels.count(right)
        reason = "the smaller of the tied labels" if tied else "its rows' most frequent label"
        text = f"is a leaf labelled {brief(got)}, but {reason} is {right!r}"
        return self._failure("leaf_tie" if tied else "leaf_label", text, _a_leaf(right))

    def _check_cut(self, feature: int, cut: int) -> Failure | None:
        cuts = self.cuts
        if not any(cuts.best):
            return self._choice("needless_split", "is a split, but no split gains anything there")
        if not 0 <= cut < len(self.y) - 1:
            return self._choice("threshold", "sends every row to the same side")
        gain = float(cuts.gains[cut, feature])
        if gain < cuts.best[feature] - TOLERANCE:
            return self._choice("threshold", f"does not cut feature {feature} at its best place")
        if self.job.exact and cut != cuts.first_best(feature):
            return self._choice("threshold_tie", "passes over a lower threshold with the same gain")
        better = sum(best > gain + TOLERANCE for best in cuts.best)
        hidden = len(cuts.best) - self.job.considered
        company = f", and any subset of {self.job.considered} has one" if self.subsets else ""
        if better > hidden or gain <= TOLERANCE:
            text = f"uses feature {feature}, but a better feature exists{company}"
            return self._choice(
                "feature", text if better > hidden else "gains nothing by its split"
            )
        if better + sum(self._ties(j, feature, cut) for j in range(feature)) > hidden:
            text = f"uses feature {feature}, but a lower feature gains just as much{company}"
            return self._choice("feature_tie", text)
        low, high = cuts.around(feature, cut)
        if not is_midpoint(self.node["threshold"], low, high):
            text = f"has a threshold that is not midway between {low!r} and {high!r}"
            return self._choice("midpoint", text)
        return None

    def _ties(self, rival: int, feature: int, cut: int) -> bool:
        """Whether the two must come out level however a helper of the learner's own rounds."""
        cuts = self.cuts
        if cuts.best[rival] != cuts.gains[cut, feature] or cuts.first_best(rival) != cut:
            return False
        one, other = (self.classes[cuts.order[:, j]].tolist() for j in (rival, feature))
        if len(set(one)) > 2:  # a sum of three terms depends on the order of its terms
            return bool(one == other)
        return sorted(one[: cut + 1]) == sorted(other[: cut + 1])

    def _choice(self, kind: str, text: str) -> Failure:
        """A failure in the choice of split, with every feature's gain as the evidence."""
        cuts, feature = self.cuts, self.node.get("feature") if "value" not in self.node else None
        top = cuts.best.index(max(cuts.best))
        working = []
        if feature is not None:
            left = self.X[:, feature] <= self.node["threshold"]
            working.append(arithmetic(f"f{feature} <= {self.node['threshold']:.6g}", self.y, left))
        expected = _a_leaf(winner(self.y.tolist()))
        if any(cuts.best):
            threshold = cuts.midpoint(top, cuts.first_best(top))
            expected = f"a split on f{top} <= {threshold!r}"
            working.append(
                arithmetic(f"f{top} <= {threshold:.6g}", self.y, self.X[:, top] <= threshold)
            )
        if self.subsets:
            expected = f"the best of {plural(self.job.considered, 'drawn feature')}"
        best = top if any(cuts.best) and not self.subsets else None
        table = gains_table(cuts, yours=feature, right=best)
        return self._failure(kind, text, expected, (table,), tuple(dict.fromkeys(working)))

    def _failure(
        self, kind: str, text: str, expected: str, tables: Any = (), working: tuple[str, ...] = ()
    ) -> Failure:
        node = self.node
        if "value" in node:
            got = _a_leaf(node["value"])
        else:
            got = f"a split on f{node['feature']} <= {node['threshold']!r}"
        drawing = Drawing(self.job.tree, self.way, "wrong")
        message = f"{place(self.way).capitalize()} {text}."
        tables = (rows_table(self.X, self.y), *tables)
        return Failure(kind, message, got, expected, drawing, tables, working)


def _a_leaf(label: Any) -> str:
    return f"a leaf labelled {brief(label)}"
