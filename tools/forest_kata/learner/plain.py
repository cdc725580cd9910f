"""Turns whatever a learner's function returns into plain data, fit for JSON."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

MAX_DEPTH = 300
MAX_ITEMS = 2_000_000
MAX_TEXT = 10_000
TREE_KEYS = ("value", "feature", "threshold", "left", "right")
CYCLE = "a reference back to a node above it"
_PLAIN = {int, float, bool, type(None)}


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for an object that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


class Flattener:
    def __init__(self) -> None:
        self.containers: dict[int, Any] = {}
        """The mutable objects met, kept alive so that their ids stay theirs."""
        self._above: set[int] = set()
        self._items = 0

    def flatten(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if type(value) in (dict, list):  # the common cases first, since isinstance is slow
            return self._container(value)
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, int):
            return value if isinstance(value, bool) else int(value)
        if isinstance(value, str):
            return value[:MAX_TEXT]
        if isinstance(value, Real):
            return float(value)
        if isinstance(value, Mapping | Sequence | np.ndarray) or hasattr(type(value), "tolist"):
            return self._container(value)
        if isinstance(value, set | frozenset):
            return Opaque(f"the set {reprlib.repr(value)}")
        return Opaque(f"a {type(value).__name__} object")

    def _container(self, value: Any) -> Any:
        if id(value) in self._above:
            return Opaque(CYCLE)
        self._items += np.size(value) if hasattr(type(value), "tolist") else len(value)
        if self._items > MAX_ITEMS or len(self._above) > MAX_DEPTH:
            return Opaque("far too much data")
        if not isinstance(value, tuple):
            self.containers[id(value)] = value
        self._above.add(id(value))
        if isinstance(value, dict | Mapping):
            flat: Any = {str(key): self._entry(key, item) for key, item in value.items()}
        elif isinstance(value, list | Sequence):
            plain = _PLAIN.issuperset(map(type, value))
            flat = list(value if plain else map(self.flatten, value))
        else:
            flat = self.flatten(value.tolist())
        self._above.remove(id(value))
        return flat

    def _entry(self, key: object, item: Any) -> Any:
        # A node's extra keys may hold anything, such as its rows or a link to its parent.
        if key in TREE_KEYS or item is None or np.isscalar(item):
            return self.flatten(item)
        return Opaque(f"a {type(item).__name__}")
