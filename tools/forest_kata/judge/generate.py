"""Draws a test's examples from hypothesis once, so that they can be checked in one batch."""

from contextlib import ExitStack, suppress
from functools import lru_cache
from importlib import import_module
from typing import TypeVar
from unittest.mock import patch

import hypothesis
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")


@lru_cache(maxsize=32)
def examples(strategy: SearchStrategy[Example], count: int, seed: int) -> list[Example]:
    drawn: list[Example] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(example: Example) -> None:
        drawn.append(example)

    # Hypothesis mixes in numbers from whichever local modules are loaded, the learner's included,
    # and has no setting against it. One seed must give the same data to everybody.
    with ExitStack() as patches:
        with suppress(ImportError, AttributeError):  # a version that does not do so
            providers = import_module("hypothesis.internal.conjecture.providers")
            none = providers._local_constants
            patches.enter_context(patch.object(providers, "_get_local_constants", lambda: none))
        collect()
    return drawn
