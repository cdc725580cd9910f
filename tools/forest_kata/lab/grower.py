"""Grows many forests at once, a few trees at a time, so that memory does not grow with them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.forest import Ask, GrownForest, grow_forest
from forest_kata.lab.statistics import Statistics, Tally
from forest_kata.trees import Array

BATCH_TREES, BATCH_CELLS = 25, 200_000
SAMPLE_TREES = 30

type Progress = Callable[[str, float], None]
"""Is told what is being done, and what share of it is finished."""


class Plan(NamedTuple):
    data: Dataset
    max_features: int
    trees: int
    first_number: int = 0
    """Forests that must not share any randomness take different stretches of tree numbers."""
    oob: bool = True


@dataclass(eq=False)
class Run:
    """What is kept of a forest."""

    first_tree: dict[str, Any]
    history: list[Statistics] = field(default_factory=list)
    """The statistics of the first tree, of the first two, and so on."""
    sample: list[Array] = field(default_factory=list)
    """The held-out predictions of the first few trees."""

    @property
    def final(self) -> Statistics:
        return self.history[-1]


@dataclass(frozen=True)
class Grower:
    ask: Ask
    """Is called from all the pool's threads at once."""
    pool: Executor
    threads: int = 1
    seed: int = 0
    progress: Progress = lambda task, share: None

    def runs(
        self,
        task: str,
        plans: Sequence[Plan],
        look: Callable[[GrownForest], None] = lambda batch: None,
    ) -> list[Run]:
        """`look` is shown each batch of trees before it is dropped."""
        runs: list[Run] = []
        for index, batch in self.batches(task, plans):
            if index == len(runs):
                runs.append(Run(batch.trees[0]))
                tally = Tally(batch.data, batch.max_features)
            look(batch)
            run = runs[index]
            run.history += tally.add(batch)
            run.sample += list(batch.held_out_predictions[: SAMPLE_TREES - len(run.sample)])
        return runs

    def batches(self, task: str, plans: Sequence[Plan]) -> Iterator[tuple[int, GrownForest]]:
        """Every plan's trees in order, as small forests, each with the index of its plan."""
        jobs = [(index, numbers) for index, plan in enumerate(plans) for numbers in _divide(plan)]

        def grow(job: tuple[int, range]) -> tuple[int, GrownForest]:
            index, numbers = job
            plan = plans[index]
            return index, grow_forest(
                self.ask, plan.data, plan.max_features, numbers, self.seed, plan.oob
            )

        done, total = 0, sum(plan.trees * plan.max_features for plan in plans)
        self.progress(task, 0)
        # Executor.map would start them all, and finished batches would pile up.
        futures = (self.pool.submit(grow, job) for job in jobs)
        under_way = deque(islice(futures, 2 * self.threads))
        while under_way:
            index, batch = under_way.popleft().result()
            under_way += islice(futures, 1)
            done += len(batch.trees) * batch.max_features
            self.progress(task, done / total)
            yield index, batch


def _divide(plan: Plan) -> list[range]:
    cells = max(plan.data.X.size, plan.data.held_out_X.size)
    size = max(1, min(BATCH_TREES, BATCH_CELLS // cells))
    numbers = range(plan.first_number, plan.first_number + plan.trees)
    return [numbers[start : start + size] for start in range(0, plan.trees, size)]
