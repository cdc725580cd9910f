"""Draws a dojo's banner and its closing summary."""

import math

from rich.console import Console, RenderableType
from rich.text import Text

from forest_kata.course.dojo import Dojo, Light
from forest_kata.course.stages import STAGES
from forest_kata.ui.console import safe
from forest_kata.ui.problem import labelled

SWAP_SECONDS = 8
VOTE_FIRST = """Your code has grown two forests of 100 trees.
One split on the best of all 6 features, the other on 1 drawn at random.

Hands up: which makes fewer mistakes on new rows? Then press v to see."""
_LIGHTS: dict[Light, tuple[str, str]] = {
    "red": ("x", "bold white on red"),
    "amber": ("!", "bold black on yellow"),
    "green": ("+", "bold black on green"),
}


def dojo_banner(console: Console, dojo: Dojo, notice: str) -> Text:
    swapping = dojo.turn > 0 and dojo.elapsed - dojo.turn_began < SWAP_SECONDS
    state = "SWAP SEATS!" if swapping and not dojo.paused else f"Turn {dojo.turn + 1}"
    state += ", PAUSED" if dojo.paused else ""
    seats = [
        f"{role}: {dojo.name(n)}"
        for n, role in enumerate(["Driver", "Navigator"][: len(dojo.names)])
    ]
    line = "   ".join([_clock(dojo.seconds_left), state, *seats])
    banner = Text.assemble(safe(line, "bold reverse" if swapping else "bold"), "\n")
    legend = "   (x wrong, ! crashed, + passed)"
    banner += _strip(dojo, console.width - len(legend) - 6) + Text(legend, "dim")
    return banner + safe(f"\n{notice}", "yellow") if notice else banner


def dojo_summary(dojo: Dojo) -> RenderableType:
    passed = sorted(dojo.passed_at.items(), key=lambda entry: STAGES[entry[0]].number)
    return labelled(
        ("Time", f"{_clock(dojo.elapsed)}, turns: {dojo.turn + 1}"),
        ("Runs", ", ".join(f"{dojo.lights.count(light)} {light}" for light in _LIGHTS)),
        ("Passed", "\n".join(f"{stage} at {_clock(at)}" for stage, at in passed) or "no new stage"),
        ("Talk about", "\n".join(f"{name} ({n}x)" for name, n in dojo.mistakes.most_common(5))),
    )


def _strip(dojo: Dojo, most: int) -> Text:
    return Text.assemble("Runs ", *(_LIGHTS[light] for light in dojo.lights[-max(most, 1) :]))


def _clock(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"
