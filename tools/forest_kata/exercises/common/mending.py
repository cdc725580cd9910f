"""What an exercise tells the search for a bug's line: tiny trials, and likely corrections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from forest_kata.exercises.common.case import Case, Failure
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.flattening import fingerprint
from forest_kata.runner.source import Place

ANSWERED = 0.15  # the credit for any answer at all. A crash gets less
# Places to rewrite, whatever stands there.
VALUE = "VALUE"  # what is assigned, returned, collected or looped over
TEST = "TEST"  # a condition, or one part of it
TRUTH = "TRUTH"  # a value that is used as a condition
BEFORE = "BEFORE"  # the gap before a statement


@dataclass(frozen=True)
class Rewrite:
    """A correction to try wherever `find` matches.

    A to F stand for any expression, *R for a call's other arguments, and N and M for each of
    the function's variables in turn. In a place such as VALUE, A is all that stands there.
    """

    bug: str
    """The id in a bugs.toml for what this corrects."""
    rank: float
    """From 1 for a correction that is often needed, to 5 for a long shot."""
    find: str
    put: str
    """One replacement, or several with " | " between them."""
    near: str = ""
    """A regular expression that the line's own code has to hold."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A case that gives part credit, so that a search can tell when it is getting warmer."""

    case: Case
    right: Any = None
    """A right answer."""
    repeats: int = 1
    variety: int = 1
    """How many different answers the repeats must give, with one `rng`."""
    _judged: dict[object, tuple[float, str]] = field(default_factory=dict)

    @cached_property
    def weight(self) -> float:
        """Roughly what it costs, where a call on a few rows is 1."""
        return self.case.call().effort * (1 + self.repeats) / 2

    def calls(self) -> list[Call]:
        """The first few calls are made again with the same seed, and must give the same."""
        again = [self.case.call()] * (self.repeats // 4)
        return [self.case.call()] * self.repeats + again

    def credit(self, replies: Sequence[Reply]) -> float:
        """1 if all is right, down to nearly 0 for a crash on the first line."""
        shares = [self._credit(reply) for reply in replies]
        if self.repeats == 1 or any(reply.crash for reply in replies):
            return sum(shares) / len(shares)
        answers = [fingerprint(self.case.tidied(reply.value)) for reply in replies]
        variety = min(1, len(set(answers[: self.repeats])) / self.variety)
        again = answers[self.repeats :]
        return (sum(shares) / len(shares) + variety + (again == answers[: len(again)])) / 3

    def way_of_failing(self, reply: Reply) -> str | tuple[Place, ...]:
        return reply.crash.frames[-2:] if reply.crash else self._judge(reply.value)[1]

    def _credit(self, reply: Reply) -> float:
        if reply.crash:
            line = reply.crash.frames[0].line if reply.crash.frames else 0
            return ANSWERED * line / (line + 30)
        return self._judge(reply.value)[0] * (0.7 if reply.changed or reply.shared else 1)

    def _judge(self, value: Any) -> tuple[float, str]:
        if (key := fingerprint(value)) not in self._judged:
            if len(self._judged) > 500:
                self._judged.clear()
            fault = self.case.fault(value)
            partly = ANSWERED + 0.6 * _likeness(value, self.right)
            self._judged[key] = (partly, fault.kind) if fault else (1, "")
        return self._judged[key]


@dataclass(frozen=True)
class Mending:
    trials: Callable[[], Sequence[Trial]] = tuple
    """The smallest first. The cases that the stage fails on are added to them."""
    rewrites: Sequence[Rewrite] = ()
    """Besides those that suit any Python."""
    subject: Sequence[str] = ()
    """The parameters that it is about, if it shares its function with an earlier exercise."""
    later_work: Sequence[str] = ()
    """The `subject` of a later exercise in the same function."""
    suspects: Mapping[str, str] = field(default_factory=dict)
    """For a kind of failure, a regular expression for the lines to try first."""
    stages: Sequence[str] = ()
    """The stages that a mend has to pass, besides the one that failed."""
    not_begun: str = ""
    """The known bug that means no more than that the work is still to be done."""
    budget: float = 300
    """The total weight of the trials that a search may run."""
    call_depth: int = 40
    placeholder_size: int = 10
    """A function of so few expressions is not begun: `return [0] * len(X)` has six."""


def mending_for(failure: Failure) -> Mending:
    """From the exercise's own mending.py, if it has one."""
    module = failure.case.exercise_module("mending") if failure.case else None
    return getattr(module, "MENDING", Mending())


def _likeness(value: Any, right: Any) -> float:
    if isinstance(right, dict) and isinstance(value, dict):
        return sum(0.3 + 0.7 * _likeness(value[k], right[k]) for k in right if k in value) / len(
            right
        )
    if isinstance(right, list) and isinstance(value, list):
        shared = sum(0.3 + 0.7 * _likeness(*pair) for pair in zip(value, right, strict=False))
        return shared / max(len(value), len(right))
    return float(value == right)
