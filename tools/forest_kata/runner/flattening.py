"""Turns whatever a learner's function returns into plain data, fit for JSON."""

import builtins
import marshal
import reprlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_DEPTH = 200
MAX_ITEMS = 2_000_000
MAX_TEXT = 10_000
TREE_KEYS = ("value", "feature", "threshold", "left", "right")
CYCLE = "a reference back to a node above it"
_PLAIN = {int, float, bool, type(None)}
_UNCHANGING = tuple, getattr(builtins, "frozendict", tuple)  # from Python 3.15


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for an object that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def fingerprint(value: Any) -> Hashable:
    """Equal for equal data of the same types."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    try:
        return marshal.dumps(value, 2)  # ten times as fast as repr; later versions track sharing
    except ValueError:
        return repr(value)


class Flattener:
    """It sees every node of every tree, so the common types are tested first and cheaply."""

    def __init__(self) -> None:
        self.containers: dict[int, Any] = {}
        """The mutable objects met, kept alive so that their ids stay theirs."""
        self._above: set[int] = set()
        self._items = 0

    def flatten(self, value: Any) -> Any:
        if type(value) is dict:
            return self._inside(value, len(value), self._entries)
        if isinstance(value, np.generic):
            value = value.item()
        if type(value) in _PLAIN:
            return value
        if isinstance(value, str):
            return value[:MAX_TEXT]
        if isinstance(value, Real):
            return int(value) if isinstance(value, Integral) else float(value)
        if isinstance(value, Mapping):
            return self._inside(value, len(value), self._entries)
        if isinstance(value, Sequence):
            return self._inside(value, len(value), self._elements)
        if hasattr(type(value), "tolist"):
            return self._inside(value, np.size(value), lambda array: self.flatten(array.tolist()))
        if isinstance(value, set | frozenset):
            return Opaque(f"the set {reprlib.repr(value)}")
        return Opaque(f"a {type(value).__name__} object")

    def _inside(self, container: Any, size: int, open_up: Callable[[Any], Any]) -> Any:
        if (identity := id(container)) in self._above:
            return Opaque(CYCLE)
        self._items += size
        if self._items > MAX_ITEMS or len(self._above) > MAX_DEPTH:
            return Opaque("far too much data")
        if not isinstance(container, _UNCHANGING):
            self.containers[identity] = container
        self._above.add(identity)
        flat = open_up(container)
        self._above.remove(identity)
        return flat

    def _elements(self, elements: Sequence[Any]) -> list[Any]:
        plain = _PLAIN.issuperset(map(type, elements))
        return list(elements if plain else map(self.flatten, elements))

    def _entries(self, node: Mapping[Any, Any]) -> dict[str, Any]:
        flat = {}
        for key, item in node.items():
            if type(item) not in _PLAIN:
                # A node's extra keys may hold anything, such as its rows or a link to its parent.
                wanted = key in TREE_KEYS or np.isscalar(item)
                item = self.flatten(item) if wanted else Opaque(f"a {type(item).__name__}")
            flat[str(key)] = item
        return flat
