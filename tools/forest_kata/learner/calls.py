"""What goes to a learner's function, and what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from forest_kata.learner.solution import Solution

AccidentKind = Literal[
    "not_started",
    "missing",
    "ambiguous",
    "syntax",
    "exception",
    "recursion",
    "reference",
    "input",
    "breakpoint",
    "exit",
    "died",
    "time",
    "memory",
    "quota",
]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: dict[str, Any]
    """Passed by position, so learners may rename them. The names are for messages."""
    keywords: dict[str, Any] = field(default_factory=dict)
    each_row: bool = False
    """Call once for each row of the last argument, and return the list of answers."""
    in_place: bool = False
    """Refill the previous call's arrays, lists and dicts, as a caller that reuses them would."""
    imports_only: bool = False
    """Import the function's file and stop there."""
    effort: float = 1.0
    """The time allowed, in multiples of the limit for a small call."""

    @property
    def named(self) -> dict[str, Any]:
        return self.arguments | self.keywords


class Frame(NamedTuple):
    path: str
    line: int
    function: str


@dataclass(frozen=True)
class Accident:
    """Why a call gave no answer."""

    kind: AccidentKind
    detail: str = ""
    frames: tuple[Frame, ...] = ()
    """The learner's own, outermost first."""
    loading: bool = False
    """It happened while their file was being imported, before the call."""
    error: BaseException | None = None
    """The exception itself, when the code ran in this process."""

    @property
    def fatal(self) -> bool:
        """Whether it costs a process or a time limit, so that repeating it would be slow."""
        return self.kind in ("died", "time", "memory", "quota")


@dataclass(frozen=True)
class Reply:
    value: Any = None
    accident: Accident | None = None
    changed: tuple[str, ...] = ()
    """The names of the arguments that the call modified."""
    shared: bool = False
    """The value has a dict, list or array in common with the previous call's."""
    printed: str = ""


class Runner(Protocol):
    """Somewhere to run a solution."""

    def load(self, solution: Solution) -> None:
        """Forget all earlier code and state. Files are imported when a call first needs them."""

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """One reply a call, in order, up to and including the first accident."""
