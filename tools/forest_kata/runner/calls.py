"""What goes to a learner's function, and what comes back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from forest_kata.runner.solution import Solution
from forest_kata.runner.source import Place

CrashKind = Literal[
    "not_started",
    "missing",
    "ambiguous",
    "syntax",
    "exception",
    "recursion",
    "reference",
    "library",
    "processes",
    "input",
    "breakpoint",
    "exit",
    "died",
    "time",
    "memory",
    "quota",
]


class Cancelled(BaseException):
    """The run was abandoned on request."""


class Patch(NamedTuple):
    """Edited code that stands in for a module's own, in the calls that carry it."""

    module: str
    text: str
    call_depth: int
    """How deep it may recurse."""
    names: tuple[str, ...] = ()
    """The module's names to load first, which only the edited function needs."""


@dataclass(frozen=True)
class Call:
    function: str
    arguments: dict[str, Any]
    """Passed by position, so learners may rename them. The names are for messages."""
    keywords: dict[str, Any] = field(default_factory=dict)
    each_row: bool = False
    """Call once for each row of the last argument, and return the list of answers."""
    script: str = ""
    """Python to run instead, with the arguments by name. Its last line is the answer."""
    in_place: bool = False
    """Refill the previous call's arrays, lists and dicts, as a caller that reuses them would."""
    load_only: bool = False
    effort: float = 1.0
    """The time allowed, in multiples of the limit for a small call."""
    patch: Patch | None = None

    @property
    def named(self) -> dict[str, Any]:
        return self.arguments | self.keywords


@dataclass(frozen=True)
class Crash:
    """Why a call gave no answer."""

    kind: CrashKind
    detail: str = ""
    frames: tuple[Place, ...] = ()
    """The learner's own, outermost first."""
    loading: bool = False
    """It happened while the function was being defined, before the call."""
    error: BaseException | None = None
    """The exception itself, when the code ran in this process."""

    @property
    def fatal(self) -> bool:
        """Whether it costs a process or a time limit, so that repeating it would be slow."""
        return self.kind in ("died", "time", "memory", "quota")


@dataclass(frozen=True)
class Reply:
    value: Any = None
    crash: Crash | None = None
    changed: tuple[str, ...] = ()
    """The names of the arguments that the call modified."""
    shared: bool = False
    """The value has a dict, list or array in common with the previous call's."""
    printed: str = ""

    def ends_batch(self, call: Call) -> bool:
        """Patches are guesses, so one that raises says nothing about the next."""
        return self.crash is not None and (self.crash.fatal or call.patch is None)


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    """Of CPU time, for a call on a small input. Larger inputs get more: see `Call.effort`."""
    megabytes: int = 512
    total_seconds: float = math.inf
    """For all calls together."""
    answer_bytes: float = math.inf
    """For the answers to one batch of calls, which the checker has to hold in its own memory."""


class Runner(Protocol):
    """Somewhere to run a solution: a `Worker`, or an `Executor` in this very process."""

    solution: Solution | None

    def load(self, solution: Solution) -> None:
        """Forget all earlier code and state."""

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """One reply a call, in order, up to the one that ends the batch."""
