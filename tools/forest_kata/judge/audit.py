"""Checks a tree node by node against the rows that reach it. It builds no tree to compare."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forest_kata.judge.flaw import Flaw, brief, plural
from forest_kata.judge.gains import TOLERANCE, Cuts, cuts_of
from forest_kata.judge.node_evidence import arithmetic, gains_table, rows_table
from forest_kata.judge.results import Drawing, Evidence
from forest_kata.judge.trees import Tree, Way, check_shape, leaf, place, split
from forest_kata.lab.datasets import Array
from forest_kata.learner.plain import fingerprint

MIDPOINT_ULPS = 4
MAX_REMEMBERED = 4000
# Right solutions mostly grow the same trees, so a judge that stays warm audits each only once.
_passed: dict[object, Tree] = {}


@dataclass(frozen=True)
class _Job:
    tree: Tree
    levels: int
    """How many levels of splits are allowed."""
    considered: int
    exact: bool


def audit(
    tree: Any, X: Array, y: Array, levels: int, max_features: int | None, exact: bool
) -> Tree:
    """Raise a Flaw at the first wrong node, or return the tree without its harmless quirks.

    With `max_features`, a node is right if any subset of that size could have led to it.
    Either of two equally good thresholds is right, as rounding may decide, unless `exact`.
    """
    if (key := (*map(fingerprint, (tree, X, y)), levels, max_features, exact)) not in _passed:
        check_shape(tree, X.shape[1])
        job = _Job(tree, levels, max_features or X.shape[1], exact)
        if len(_passed) > MAX_REMEMBERED:
            _passed.clear()
        _passed[key] = _Node(job, (), tree, X, y, np.unique(y, return_inverse=True)[1]).check()
    return _passed[key]


def winner(labels: list[Any]) -> Any:
    counts = Counter(labels)
    return min(counts, key=lambda label: (-counts[label], label))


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

    def check(self) -> Tree:
        labels = self.y.tolist()
        at_limit, pure = len(self.way) == self.job.levels, len(set(labels)) == 1
        if "value" in self.node:
            if not (at_limit or pure) and self.cuts.best.count(0) < self.job.considered:
                any_subset = " in every possible subset" if self.subsets else ""
                raise self._choice("early_leaf", f"is a leaf, but some split gains{any_subset}")
            return leaf(self._check_label(labels))
        if at_limit or pure:
            kind, reason = "too_deep", "its depth has reached max_depth"
            if not at_limit:
                kind, reason = "needless_split", "its rows all have the same label"
            raise self._flaw(kind, f"is a split, but {reason}", _a_leaf(winner(labels)))
        feature = self.node["feature"]
        left = self.X[:, feature] <= self.node["threshold"]
        threshold = self._check_cut(feature, int(np.count_nonzero(left)) - 1)
        return split(feature, threshold, self._child("left", left), self._child("right", ~left))

    def _child(self, side: str, rows: Array) -> Tree:
        data = self.X[rows], self.y[rows], self.classes[rows]
        return _Node(self.job, (*self.way, side), self.node[side], *data).check()

    def _check_label(self, labels: list[Any]) -> Any:
        got, right = self.node["value"], winner(labels)
        if got == right:
            return right
        tied = labels.count(got) == labels.count(right)
        reason = "the smaller of the tied labels" if tied else "its rows' most frequent label"
        text = f"is a leaf labelled {brief(got)}, but {reason} is {right!r}"
        raise self._flaw("leaf_tie" if tied else "leaf_label", text, _a_leaf(right))

    def _check_cut(self, feature: int, cut: int) -> float:
        cuts = self.cuts
        if not any(cuts.best):
            raise self._choice("needless_split", "is a split, but no split gains anything there")
        if not 0 <= cut < len(self.y) - 1:
            raise self._choice("threshold", "sends every row to the same side")
        gain = float(cuts.gains[cut, feature])
        if gain < cuts.best[feature] - TOLERANCE:
            raise self._choice("threshold", f"does not cut feature {feature} at its best place")
        if self.job.exact and cut != cuts.first_best(feature):
            raise self._choice("threshold_tie", "passes over a lower threshold with the same gain")
        better = sum(best > gain + TOLERANCE for best in cuts.best)
        hidden = len(cuts.best) - self.job.considered
        company = f", and any subset of {self.job.considered} has one" if self.subsets else ""
        if better > hidden or gain <= TOLERANCE:
            text = f"uses feature {feature}, but a better feature exists{company}"
            raise self._choice("feature", text if better > hidden else "gains nothing by its split")
        if better + sum(self._ties(j, feature, cut) for j in range(feature)) > hidden:
            text = f"uses feature {feature}, but a lower feature gains just as much{company}"
            raise self._choice("feature_tie", text)
        midpoint = cuts.midpoint(feature, cut)
        low, high = cuts.around(feature, cut)
        if abs(self.node["threshold"] - midpoint) > MIDPOINT_ULPS * math.ulp(max(-low, high)):
            text = f"has a threshold that is not midway between {low!r} and {high!r}"
            raise self._choice("midpoint", text)
        return midpoint

    def _ties(self, rival: int, feature: int, cut: int) -> bool:
        """Whether the two must come out level however a helper of the learner's own rounds."""
        cuts = self.cuts
        if cuts.best[rival] != cuts.gains[cut, feature] or cuts.first_best(rival) != cut:
            return False
        one, other = (self.classes[cuts.order[:, j]].tolist() for j in (rival, feature))
        if len(set(one)) > 2:  # a sum of three terms depends on the order of its terms
            return bool(one == other)
        return sorted(one[: cut + 1]) == sorted(other[: cut + 1])

    def _choice(self, kind: str, text: str) -> Flaw:
        """A flaw in the choice of split, with every feature's gain as the evidence."""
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
        return self._flaw(kind, text, expected, (table,), tuple(dict.fromkeys(working)))

    def _flaw(
        self, kind: str, text: str, expected: str, tables: Any = (), working: tuple[str, ...] = ()
    ) -> Flaw:
        node = self.node
        if "value" in node:
            got = _a_leaf(node["value"])
        else:
            got = f"a split on f{node['feature']} <= {node['threshold']!r}"
        drawing = Drawing(self.job.tree, self.way, "wrong")
        evidence = Evidence(got, expected, drawing, (rows_table(self.X, self.y), *tables), working)
        return Flaw(kind, f"{place(self.way).capitalize()} {text}.", evidence)


def _a_leaf(label: Any) -> str:
    return f"a leaf labelled {brief(label)}"
