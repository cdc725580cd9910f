"""A `Case` is one call to a learner's function. A `Failure` says why the reply to it is wrong."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from forest_kata.exercises.common.crashes import describe_crash
from forest_kata.runner.calls import Call, Crash, Reply
from forest_kata.runner.program import Program
from forest_kata.trees import Array, Tree, Way


@dataclass(frozen=True)
class TextTable:
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Drawing:
    tree: Tree
    marked: Way
    note: str


@dataclass(frozen=True)
class Failure:
    kind: str
    """An id from a bugs.toml wherever the failure is its own explanation."""
    message: str
    got: str = ""
    expected: str = ""
    drawing: Drawing | None = None
    tables: tuple[TextTable, ...] = ()
    working: tuple[str, ...] = ()
    """Lines of arithmetic."""
    case: "Case | None" = None
    reply: Reply = field(default_factory=Reply)
    repeats: int = 1
    """How often the call has to be made, with one `rng`, to see it."""
    # Where it was met. The oracles leave these to the stage that runs them.
    function: str = ""
    stage: str = ""
    rule: str = ""
    test: str = ""
    title: str = ""
    """The test's docstring."""
    not_started: bool = False

    @property
    def crash(self) -> Crash | None:
        return self.reply.crash

    def is_like(self, other: "Failure") -> bool:
        return (self.test, self.message) == (other.test, other.message)

    def __repr__(self) -> str:
        return self.message


class Case(ABC):
    @abstractmethod
    def call(self) -> Call: ...

    @abstractmethod
    def fault(self, value: Any) -> Failure | None:
        """The oracle: which rule this answer breaks, if any."""

    @property
    def folder(self) -> str:
        """The one under exercises/ that knows its bugs."""
        return type(self).__module__.split(".")[-2]

    def exercise_module(self, name: str) -> ModuleType | None:
        """One of the files in that folder, if it has it."""
        module = f"forest_kata.exercises.{self.folder}.{name}"
        return import_module(module) if find_spec(module) else None

    def tidied(self, value: Any) -> Any:
        """The answer without the quirks that the rules allow, so that == can judge it."""
        return value

    def smaller(self) -> Iterator["Case"]:
        """Simpler cases that might fail in the same way, the boldest first."""
        return iter(())

    def cases_it_builds_on(self) -> list["Case"]:
        """Cases for the functions that this one builds on, which get the blame if they fail."""
        return []

    def failure(self, reply: Reply) -> Failure | None:
        """Why a reply is wrong: a crash, a changed argument, its answer or a reused object."""
        if crash := reply.crash:
            kind = f"{crash.kind} {crash.detail.partition(':')[0]}"
            found: Failure | None = Failure(kind, describe_crash(self.call().function, crash))
        elif reply.changed:
            names = " and ".join(reply.changed)
            message = f"{self.call().function} changed its argument {names}."
            found = Failure("changes_arguments", message)
        elif not (found := self.fault(reply.value)) and reply.shared:
            found = Failure("shares_results", "Two calls returned the very same list or dict.")
        return found and replace(found, case=self, reply=reply)


@dataclass(frozen=True)
class PlainCase(Case):
    """A call that has no oracle: only its test knows what should come back."""

    plain_call: Call

    def call(self) -> Call:
        return self.plain_call

    def fault(self, value: Any) -> None:
        return None


def failure_on(program: Program, cases: Sequence[Case]) -> Failure | None:
    replies = program.run([case.call() for case in cases])
    return next(filter(None, map(Case.failure, cases, replies)), None)


def without_a_block(count: int) -> Iterator[Array]:
    """What is left of range(count) without a half, then a quarter, down to a single item."""
    size, everything = count // 2, np.arange(count)
    while size:
        for start in range(0, count, size):
            yield np.delete(everything, slice(start, start + size))
        size //= 2


def is_label(value: Any) -> bool:
    return isinstance(value, int | float | str)
