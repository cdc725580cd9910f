"""A dojo's turns, and the record of its runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

type Light = Literal["red", "amber", "green"]


@dataclass
class Dojo:
    names: Sequence[str]
    turn_seconds: float
    elapsed: float = 0.0
    """Seconds of play, which leaves out pauses."""
    turn: int = 0
    turn_began: float = 0.0
    paused: bool = False
    lights: list[Light] = field(default_factory=list)
    passed_at: dict[str, float] = field(default_factory=dict)
    mistakes: Counter[str] = field(default_factory=Counter)

    @property
    def seconds_left(self) -> float:
        return self.turn_began + self.turn_seconds - self.elapsed

    def name(self, turns_ahead: int) -> str:
        """The driver is 0 turns ahead. The navigator, 1 ahead, drives next."""
        return self.names[(self.turn + turns_ahead) % len(self.names)]

    def advance(self, seconds: float) -> bool:
        """Let time pass, and say whether that ended a turn."""
        self.elapsed += 0 if self.paused else seconds
        if over := self.seconds_left <= 0:
            self.next_turn()
        return over

    def next_turn(self) -> None:
        self.turn, self.turn_began = self.turn + 1, self.elapsed
