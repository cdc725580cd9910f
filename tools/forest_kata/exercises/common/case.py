"""A `Case` is one call to a learner's function. A `Failure` says why the reply to it is wrong."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from forest_kata.runner.calls import Call, Crash, CrashKind, Reply
from forest_kata.runner.program import Program
from forest_kata.trees import Array, Tree, Way

_CRASHES: dict[CrashKind, str] = {
    "not_started": "{function} is not written yet.",
    "missing": "No function named {function} was found.",
    "ambiguous": "Several files define {function}, so it is not clear which to check: {detail}",
    "syntax": "Python cannot read this code. {detail}",
    "exception": "{subject} raised {detail}",
    "recursion": "{subject} kept calling itself until Python stopped it (RecursionError).",
    "reference": "{subject} imports the reference solution.",
    "library": "{function} hands its work to {detail}.",
    "processes": "{subject} uses multiprocessing or starts another program.",
    "input": "{subject} waits for keyboard input.",
    "breakpoint": "{subject} stops at a breakpoint().",
    "exit": "{subject} tried to end the program ({detail}).",
    "died": "{subject} ended its Python process without an answer ({detail}).",
    "time": "{subject} was still running after {detail}, and was stopped.",
    "memory": "{subject} ran out of memory ({detail}).",
    "quota": "{subject} was stopped: {detail}.",
}
_brief = reprlib.Repr()
_brief.maxlevel, _brief.maxdict, _brief.maxlist, _brief.maxother = 3, 5, 12, 60
brief = _brief.repr


@dataclass(frozen=True)
class Table:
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
    tables: tuple[Table, ...] = ()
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
    def exercise(self) -> str:
        """The folder that knows its bugs."""
        return type(self).__module__.split(".")[-2]

    def tidied(self, value: Any) -> Any:
        """The answer without the quirks that the rules allow, so that == can judge it."""
        return value

    def smaller(self) -> Iterator["Case"]:
        """Simpler cases that might fail in the same way, the boldest first."""
        return iter(())

    def groundwork(self) -> list["Case"]:
        """Cases for the functions that this one builds on, which get the blame if they fail."""
        return []

    def failure(self, reply: Reply) -> Failure | None:
        """Why a reply is wrong: a crash, a changed argument, its answer or a reused object."""
        if crash := reply.crash:
            found: Failure | None = _crash_failure(self.call().function, crash)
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


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def number(value: float) -> str:
    """As short as it can be without becoming another number."""
    return repr(value).removesuffix(".0")


def _crash_failure(function: str, crash: Crash) -> Failure:
    function = (
        crash.detail if crash.kind == "not_started" and crash.detail else function
    )  # a method
    subject = f"A line that {function} needs" if crash.loading else function
    message = _CRASHES[crash.kind].format(function=function, subject=subject, detail=crash.detail)
    if crash.kind == "missing" and crash.detail:
        message += f" There is one named {crash.detail}: should that be {function}?"
    return Failure(f"{crash.kind} {crash.detail.partition(':')[0]}", message)
