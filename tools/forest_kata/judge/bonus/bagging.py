"""Cases for bootstrap, oob_error and choose_max_features."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from forest_kata.judge.audit import winner
from forest_kata.judge.bonus.numbers import About, numbers_in, wrong
from forest_kata.judge.cases import Case
from forest_kata.judge.examiner import Examiner, Mistake
from forest_kata.judge.flaw import Flaw, brief
from forest_kata.judge.frequencies import DAMNING, surprise
from forest_kata.judge.results import Table
from forest_kata.judge.trees import Tree, random_tree, route
from forest_kata.lab.datasets import Array
from forest_kata.lab.forest import effort_for
from forest_kata.learner.calls import Call, Reply


@dataclass(frozen=True)
class BootstrapCase(Case):
    n: int
    seed: int

    def call(self) -> Call:
        return Call("bootstrap", {"n": self.n, "rng": np.random.default_rng(self.seed)})

    def examine(self, value: Any) -> list[int]:
        n, expected = self.n, f"{self.n} whole numbers from 0 to {self.n - 1}"
        if not isinstance(value, list) or any(type(row) is not int for row in value):
            raise wrong("sample_not_rows", "This is not a list of row numbers.", value, expected)
        if len(value) != n:
            raise wrong("sample_size", f"The sample has {len(value)} rows.", value, expected)
        if not all(0 <= row < n for row in value):
            raise wrong(
                "sample_range", "The sample names a row that is not there.", value, expected
            )
        if n >= 30 and len(set(value)) == n:
            raise wrong("sample_no_repeats", "No row was drawn twice.", value, "some repeats")
        return value


def assert_fair_samples(yours: Examiner, n: int, count: int) -> None:
    """Each row must be missed, and drawn once, twice and so on, as often as chance has it."""
    cases = [BootstrapCase(n, yours.seed + number) for number in range(count)]
    tallies = [Counter(sample) for sample in yours.answers(cases)]
    for row in range(n):
        for times, chance in enumerate([(1 - 1 / n) ** n, (1 - 1 / n) ** (n - 1)]):
            seen = sum(tally[row] == times for tally in tallies)
            if surprise(seen, count, chance) > DAMNING:
                message = f"Row {row} was {('missed', 'drawn just once')[times]} in {seen} of "
                message += f"{count} samples. Chance gives about {round(chance * count)}."
                never = not all(any(tally[r] for tally in tallies) for r in range(n))
                flaw = Flaw("sample_range" if never else "sample_unfair", message)
                raise Mistake(cases[0].call(), Reply(), flaw, cases[0], repeats=count)


@dataclass(frozen=True, eq=False)
class OobCase(Case):
    trees: list[Tree]
    samples: list[Array]
    X: Array
    y: Array

    def call(self) -> Call:
        return Call("oob_error", vars(self).copy())

    def juries(self, votes: Callable[[int, Array], bool] = lambda r, s: r not in s) -> list[Any]:
        pairs = list(zip(self.trees, self.samples, strict=True))
        rows = enumerate(self.X.tolist())
        return [[route(t, x)[1] for t, sample in pairs if votes(row, sample)] for row, x in rows]

    def examine(self, value: Any) -> Any:
        pairs = list(zip(self.juries(), self.y.tolist(), strict=True))
        verdicts = [
            ("right", "wrong")[winner(v) != label] if v else "left out" for v, label in pairs
        ]
        errors, covered = verdicts.count("wrong"), len(pairs) - verdicts.count("left out")
        if value == About(errors / covered):
            return value
        rows = tuple(
            (str(row), brief(votes), brief(label), verdicts[row])
            for row, (votes, label) in enumerate(pairs[:10])
        )
        table = Table(("row", "out-of-bag votes", "label", ""), rows, "Row by row")
        message = f"{errors} of the {covered} rows that have votes come out wrong."
        raise wrong("oob", message, value, f"{errors / covered:.4g}", tables=(table,))


@cache
def oob_cases(seed: int) -> list[OobCase]:
    rng, cases = np.random.default_rng(seed), []
    label_sets: list[list[Any]] = [[0, 1], [0, 1, 2], [-1, 8, 1], ["elm", "maple", "ash"]]
    for number, labels in enumerate(label_sets * 8):
        rows, trees = 5 + number % 5, 2 + number % 7
        forest = [random_tree(rng, 1, 2, [0.5], labels) for _ in range(trees)]
        samples = [rng.integers(rows, size=rows) for _ in forest]
        samples[0][0] = samples[0][1]  # a repeat, so that at least one row is out of bag
        cases.append(
            OobCase(forest, samples, rng.random((rows, 2)).round(1), rng.choice(labels, rows))
        )
    return cases


@dataclass(frozen=True, eq=False)
class TuningCase(Case):
    X: Array
    y: Array
    candidates: list[int]
    n_trees: int
    max_depth: int
    seed: int
    bounds: Sequence[tuple[float, float]] = ()
    """Where each candidate's error lies for practically every order of draws."""
    otherwise: str = "error"
    """The mistake that an error out of bounds points to."""

    def call(self) -> Call:
        arguments = {"X": self.X, "y": self.y, "candidates": self.candidates}
        rest = {"n_trees": self.n_trees, "max_depth": self.max_depth}
        effort = effort_for(self.X) * len(self.candidates) * max(1, self.n_trees / 20)
        rng = np.random.default_rng(self.seed)
        return Call("choose_max_features", arguments | rest | {"rng": rng}, effort=effort)

    def examine(self, value: Any) -> tuple[int, list[float]]:
        count = len(self.candidates)
        if not (isinstance(value, list) and len(value) == 2 and numbers_in(value[1], count)):
            message = "The answer is not a candidate followed by a list of errors."
            raise wrong("tuning_shape", message, value, f"(best, [{count} errors])")
        best, errors = value
        for k, error, (low, high) in zip(self.candidates, errors, self.bounds, strict=False):
            if not low - 1e-9 <= error <= high + 1e-9:
                expected = f"{low:g}" if low == high else f"from {low:g} to {high:g}"
                raise wrong(
                    self._explanation(errors),
                    f"The error for max_features={k} cannot be right.",
                    error,
                    expected,
                )
        lowest, right = min(zip(errors, self.candidates, strict=True))
        if best != right:
            tied = best in self.candidates and errors[self.candidates.index(best)] == lowest
            message = f"By your own errors, {brief(errors)}, the best candidate is {right}."
            raise wrong("tuning_tie" if tied else "tuning_choice", message, best, str(right))
        return right, errors

    def _explanation(self, errors: list[float]) -> str:
        readings = {
            "tuning_order": errors[::-1],
            "oob_accuracy": [1 - error for error in errors] if len(errors) > 1 else errors,
            "oob_not_a_share": [error / 100 for error in errors] if max(errors) > 1 else errors,
        }
        for name, reading in readings.items():
            pairs = zip(reading, self.bounds, strict=True)
            if all(low - 1e-9 <= error <= high + 1e-9 for error, (low, high) in pairs):
                return name
        return self.otherwise if 0 <= min(errors) <= max(errors) <= 1 else "error"


def assert_single_trees_vary(yours: Examiner, seeded: Callable[[int], TuningCase]) -> None:
    cases = [seeded(yours.seed + number) for number in range(60)]
    if all(errors[0] < 0.1 for _, errors in yours.answers(cases)):
        flaw = Flaw("tuning_tree_count", "With n_trees=1, 60 seeds never met an unlucky tree.")
        raise Mistake(cases[0].call(), Reply(), flaw, cases[0])
