"""Short scripts that use a Forest, on tables built so that each tree gives its sample away."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import comb
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Drawing, Failure, TextTable
from forest_kata.exercises.common.chance import FAILING_SURPRISE, surprise
from forest_kata.exercises.common.labels import labels_in
from forest_kata.exercises.common.numbers import About, numbers_in, wrong
from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.lab.datasets import Dataset
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, nodes, route, winner
from forest_kata.wording import brief, plural

ENOUGH_TREES = 30  # that they cannot all have one sample by chance


@dataclass(frozen=True, eq=False)
class FitCase(Case):
    """Each row has a label of its own, and the columns are copies of one another."""

    labels: tuple[Any, ...]
    n_trees: int
    max_depth: int = 20
    max_features: int | None = None
    seed: int = 0
    twice: bool = False

    @property
    def X(self) -> Array:
        return np.tile(np.arange(len(self.labels), dtype=float)[:, None], 3)

    def call(self) -> Call:
        first = "model.fit(X[:2], y[:2])\n" if self.twice else ""
        made = 'getattr(model, "trees_", None), getattr(model, "classes_", None)'
        kept = "model.n_trees, model.max_depth, model.max_features, model.seed"
        return self._script(f"{first}model.fit(X, y) is model, {made}, {kept}")

    def fault(self, value: Any) -> Failure | None:
        is_self, trees, classes, *settings = value
        if not is_self:
            return Failure("fit_returns_nothing", "fit gave back something other than the model.")
        if unset := "trees_" if trees is None else "classes_" if classes is None else "":
            return Failure("forest_attribute", f"After fit, the model has no self.{unset}.")
        if failure := self._not_a_forest(trees):
            return failure
        if classes != sorted(self.labels):
            message = f"y is {brief(list(self.labels))}."
            return wrong("forest_classes", message, classes, brief(sorted(self.labels)))
        if settings != (before := [self.n_trees, self.max_depth, self.max_features, self.seed]):
            message = "n_trees, max_depth, max_features and seed are not as they were."
            return wrong("forest_settings_changed", message, settings, brief(before))
        return self._wrong_tree(trees) or self._wrong_samples(trees) or self._wrong_roots(trees)

    def tidied(self, value: Any) -> Any:
        """Just the trees."""
        return value[1]

    def _script(self, use: str, **more: Array) -> Call:
        settings = (
            f"{name}={getattr(self, name)}"
            for name in ("n_trees", "max_depth", "max_features", "seed")
        )
        script = f"model = Forest({', '.join(settings)})\n{use}"
        arguments = {"X": self.X, "y": np.array(self.labels), **more}
        return Call(
            "Forest",
            arguments,
            script=script,
            effort=1 + self.n_trees * len(self.labels) ** 2 / 1800,
        )

    def _not_a_forest(self, trees: Any) -> Failure | None:
        if not isinstance(trees, list) or len(trees) != self.n_trees:
            count = len(trees) if isinstance(trees, list) else 0
            is_old = self.twice and count == 2 * self.n_trees
            message = f"With n_trees={self.n_trees}, self.trees_ has {plural(count, 'tree')}."
            return Failure("forest_keeps_old_trees" if is_old else "forest_tree_count", message)
        failure = next(filter(None, (misshapen(tree, 3) for tree in trees)), None)
        return failure and Failure(
            "forest_not_trees", failure.message, failure.got, failure.expected
        )

    def _wrong_tree(self, trees: list[Tree]) -> Failure | None:
        rows = dict(zip(self.labels, self.X.tolist(), strict=True))
        deepest = 0
        for tree in trees:
            for way, node in nodes(tree):
                deepest = max(deepest, len(way))
                if "value" in node and (
                    node["value"] not in rows or route(tree, rows[node["value"]])[0] != way
                ):
                    message = (
                        f"A leaf is labelled {brief(node['value'])}, but no such row reaches it."
                    )
                    return Failure(
                        "forest_labels_apart", message, drawing=Drawing(tree, way, "wrong")
                    )
        must_reach_it = len(self.labels) >= 12 and self.max_depth <= 3
        if deepest > self.max_depth or (must_reach_it and deepest < self.max_depth):
            return Failure(
                "forest_depth",
                f"With max_depth={self.max_depth}, the greatest depth is {deepest}.",
            )
        return None

    def _wrong_samples(self, trees: list[Tree]) -> Failure | None:
        seen = Counter(frozenset(labels_in(tree)) for tree in trees)
        if len(seen) == 1 and len(trees) >= ENOUGH_TREES and self.max_depth >= len(self.labels):
            [labels] = seen
            kind = "forest_no_bootstrap" if labels == {*self.labels} else "forest_one_sample"
            return Failure(
                kind,
                f"All {len(trees)} trees have the same leaves: {brief(sorted(labels))}.",
            )
        if (rows := len(self.labels)) != 3:
            held = sum(len(labels) * times for labels, times in seen.items())
            shares = {"the sample held the row": (held, 1 - (1 - 1 / rows) ** rows)}
            is_in_sight = self.max_depth >= rows
            return (
                _too_odd("forest_sample_unfair", shares, rows * len(trees), "rows")
                if is_in_sight
                else None
            )
        samples = list(product(self.labels, repeat=3))
        ways = Counter(frozenset(s if self.max_depth else [winner(list(s))]) for s in samples)
        name = "the leaves were {}".format
        counts = {
            name(brief(sorted(labels))): (seen[labels], n / len(samples))
            for labels, n in ways.items()
        }
        return _too_odd("forest_sample_unfair", counts, len(trees))

    def _wrong_roots(self, trees: list[Tree]) -> Failure | None:
        roots = [tree["feature"] for tree in trees if "value" not in tree]
        size = self.max_features or 3
        # The columns tie, so the root takes the lowest that was drawn.
        counts = {
            f"the root used f{j}": (roots.count(j), comb(2 - j, size - 1) / comb(3, size))
            for j in range(3)
        }
        return _too_odd("forest_max_features", counts, len(roots))


def _too_odd(
    kind: str, counts: dict[str, tuple[int, float]], total: int, unit: str = "trees"
) -> Failure | None:
    """`counts` has how often each event happened, and its chance."""
    if not total or all(
        surprise(n, total, chance) <= FAILING_SURPRISE for n, chance in counts.values()
    ):
        return None
    rows = tuple((event, f"{n / total:.0%}", f"{p:.0%}") for event, (n, p) in counts.items())
    table = TextTable(("", "yours", "by chance"), rows, f"In {total} {unit}")
    return Failure(kind, "These counts are too far from their chances to be luck.", tables=(table,))


class ForestPredictCase(FitCase):
    method = "predict"

    @property
    def new(self) -> Array:
        return np.vstack([self.X[::-1], [[-1, 9, 0.7], [0.6, -1, 9]]])

    def call(self) -> Call:
        return self._script(
            f"model.fit(X, y)\nmodel.trees_, model.{self.method}(new)", new=self.new
        )

    def fault(self, value: Any) -> Failure | None:
        trees, answer = value
        return self._not_a_forest(trees) or self._wrong_answer(VoteCase(trees, self.new), answer)

    def _wrong_answer(self, vote: VoteCase, answer: Any) -> Failure | None:
        failure = vote.fault(answer)
        return failure and wrong(
            "forest_vote", failure.message, answer, failure.expected, tables=failure.tables
        )


class SharesCase(ForestPredictCase):
    method = "predict_proba"

    def _wrong_answer(self, vote: VoteCase, answer: Any) -> Failure | None:
        classes = sorted(self.labels)
        counts = np.array([[votes.count(label) for label in classes] for votes in vote.ballots])
        shares = counts / self.n_trees

        def holds(table: Array) -> bool:
            return bool(answer == [[About(entry) for entry in row] for row in table.tolist()])

        if holds(shares):
            return None
        readings = {
            "shares_are_counts": counts,
            "shares_transposed": shares.T,
            "shares_of_winner": np.eye(len(classes))[counts.argmax(axis=1)],
        }
        kind = next((name for name, table in readings.items() if holds(table)), "shares")
        is_table = isinstance(answer, list) and len(answer) == len(shares)
        is_table = is_table and all(isinstance(r, list) and numbers_in(r, len(r)) for r in answer)
        row = (
            next(n for n in range(len(shares)) if answer[n] != [*map(About, shares[n])])
            if is_table
            else 0
        )
        if is_table and all(
            sorted(filter(None, got)) == [About(s) for s in sorted(right) if s]
            for got, right in zip(answer, shares, strict=True)
        ):
            kind = "shares_columns"
        working = (f"The trees' votes on row {row}: {brief(vote.ballots[row])}",)
        message = f"Row {row} needs the share of the votes for each of {brief(classes)}."
        got = answer[row] if is_table else answer
        return wrong(kind, message, got, brief(shares[row].round(4).tolist()), working=working)


@dataclass(frozen=True, eq=False)
class CrossValidationCase(Case):
    data: Dataset
    settings: str

    def call(self) -> Call:
        script = f"""\
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
bases = ClassifierMixin, Forest, BaseEstimator
class Mine(*(base for base in bases if base not in Forest.__mro__[1:])): pass
mine = Mine(30, {self.settings}, seed=0)
theirs = RandomForestClassifier(30, {self.settings}, random_state=0)
[cross_val_score(model, X, y, cv=5, error_score="raise") for model in (mine, theirs)]"""
        return Call("Forest", {"X": self.data.X, "y": self.data.y}, script=script, effort=30)

    def fault(self, value: Any) -> None:
        return None
