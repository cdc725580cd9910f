"""Writes a failing call as Python that a learner can paste."""

import math
import re
from pathlib import PurePath
from pprint import pformat
from typing import Any

import numpy as np

from forest_kata.checking.report import Bug
from forest_kata.exercises.common.case import Failure
from forest_kata.runner.solution import Solution

WIDTH = 78
MAX_LINES = 14
MAX_CELLS = 200
_NEVER_CALLED = ("not_started", "missing", "ambiguous", "library")


def call_text(failure: Failure, named: bool = True) -> str:
    """Numbers are written out, and larger arguments go by their names."""
    crash = failure.crash
    if failure.case is None or (crash and (crash.loading or crash.kind in _NEVER_CALLED)):
        return ""
    call = failure.case.call()
    if call.script:
        steps = re.findall(rf"\b{call.function}\(.*\)|(?<=model)\.\w+\(.*?\)", call.script)
        return "".join(steps) or call.function
    texts: list[str] = []
    for name, value in call.named.items():
        is_number = isinstance(value, int | float)
        text = repr(value) if is_number else name
        by_name = name in call.keywords or (named and (is_number or "=" in "".join(texts)))
        texts.append(f"{name}={text}" if by_name else text)
    return f"{call.function}({', '.join(texts)})"


def snippet(bug: Bug, solution: Solution) -> str:
    """Empty where it would be too long, or would not show the failure."""
    failure = bug.failure
    needs_earlier_calls = bug.known and bug.known.id in ("remembers", "shares_results")
    if not (failure.case and call_text(failure)) or needs_earlier_calls:
        return ""
    call = failure.case.call()
    data = {name: v for name, v in call.named.items() if not isinstance(v, int | float)}
    if (failure.crash and failure.crash.fatal) or sum(map(np.size, data.values())) > MAX_CELLS:
        return ""
    lines = ["import numpy as np"]
    if PurePath(solution.source_of(call.function).path).parent.name == "kata":
        lines.append(f"from kata.{solution.homes[call.function]} import {call.function}")
    lines += [_assignment(name, value) for name, value in data.items()]
    *steps, made = call.script.split("\n") if call.script else [call_text(failure, named=False)]
    lines += steps
    if failure.repeats > 1:
        lines.append(f"results = [{made} for _ in range({failure.repeats})]")
        made = '*results[-8:], sep="\\n"'
    lines.append(f"print({made})")
    lines += [f"print({name})  # no longer as above" for name in failure.reply.changed]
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
