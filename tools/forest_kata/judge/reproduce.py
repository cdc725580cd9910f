"""Writes a failing call as Python that a learner can paste."""

import math
from pathlib import PurePath
from pprint import pformat
from typing import Any

import numpy as np

from forest_kata.judge.examiner import Mistake
from forest_kata.learner.calls import Call
from forest_kata.learner.solution import Solution

WIDTH = 78
MAX_LINES = 14
MAX_CELLS = 200


def call_text(call: Call, named: bool = True) -> str:
    """Numbers are written out, and larger arguments go by their names."""

    def shown(name: str, value: Any) -> str:
        return repr(value) if isinstance(value, int | float) else name

    positional = [
        f"{name}={value!r}" if named and isinstance(value, int | float) else shown(name, value)
        for name, value in call.arguments.items()
    ]
    keywords = [f"{name}={shown(name, value)}" for name, value in call.keywords.items()]
    return f"{call.function}({', '.join(positional + keywords)})"


def snippet(mistake: Mistake, solution: Solution) -> str:
    call = mistake.call
    data = {name: v for name, v in call.named.items() if not isinstance(v, int | float)}
    if mistake.case is None or call.in_place or sum(map(np.size, data.values())) > MAX_CELLS:
        return ""
    lines = ["import numpy as np"]
    source = solution.source_of(call.function)
    if source and PurePath(source.path).parent.name == "kata":
        lines.append(f"from kata.{solution.homes[call.function]} import {call.function}")
    lines += [_assignment(name, value) for name, value in data.items()]
    made = call_text(call, named=False)
    if mistake.repeats > 1:
        lines.append(f"results = [{made} for _ in range({mistake.repeats})]")
        made = '*results[-8:], sep="\\n"'
    lines.append(f"print({made})")
    lines += [f"print({name})  # no longer as above" for name in mistake.reply.changed]
    text = "\n".join(lines)
    return text if text.count("\n") < MAX_LINES else ""


def _assignment(name: str, value: Any) -> str:
    start, end = f"{name} = ", ""
    if isinstance(value, np.random.Generator):
        seed = getattr(value.bit_generator.seed_seq, "entropy", None)
        return f"{start}np.random.default_rng({seed})"
    if isinstance(value, np.ndarray):
        start, end = f"{start}np.array(", ")"
        if value.dtype == float and all(abs(v) < 1e6 and math.modf(v)[0] == 0 for v in value.flat):
            value, end = value.astype(int), ", float)"
        value = value.tolist()
    text = pformat(value, width=WIDTH - len(start + end), compact=True, sort_dicts=False)
    return start + text.replace("\n", "\n" + " " * len(start)) + end
