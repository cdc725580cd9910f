"""How replies travel from the learner's process: as JSON, which cannot carry code."""

import json
from typing import Any, get_args

import numpy as np

from forest_kata.runner.calls import Call, Crash, CrashKind, Reply
from forest_kata.runner.flattening import Opaque
from forest_kata.runner.source import Place

_OPAQUE = "\0opaque"
_encoder = json.JSONEncoder(default=lambda opaque: {_OPAQUE: opaque.description})
_QUICK_DECODER = json.JSONDecoder()
_decoder = json.JSONDecoder(object_hook=lambda d: Opaque(str(d[_OPAQUE])) if _OPAQUE in d else d)


def encode(reply: Reply, call: Call, repeated: bool = False) -> bytes:
    """The generators of a call that is about to be `repeated` can wait until then."""
    crash = reply.crash
    why = crash and (crash.kind, crash.detail, crash.frames)
    states = [
        rng.bit_generator.state for rng in ([] if repeated and not crash else _generators(call))
    ]
    fields = reply.value, why, reply.changed, reply.shared, reply.printed, states
    return _encoder.encode(fields).encode() + b"\n"


def decode(line: bytes, call: Call) -> Reply:
    """Read a reply and advance the call's generators. The learner's code may have forged it."""
    decoder = _decoder if b"opaque" in line else _QUICK_DECODER  # the hook sees every node
    try:
        value, why, changed, shared, printed, states = decoder.decode(line.decode())
        for rng, state in zip(states and _generators(call), states, strict=True):
            rng.bit_generator.state = state
        names = tuple(name for name in changed if name in call.arguments)
        return Reply(value, _crash(*why) if why else None, names, bool(shared), _text(printed))
    except Exception:
        return Reply(crash=Crash("died", "its answer could not be read"))


def _crash(kind: Any, detail: Any, frames: Any) -> Crash:
    if kind not in get_args(CrashKind):
        raise ValueError(kind)
    checked = (
        Place(_text(file), int(line), cell and int(cell), _text(text), _text(function))
        for file, line, cell, text, function in frames[:20]
    )
    return Crash(kind, _text(detail), tuple(checked))


def _text(value: Any) -> str:
    return str(value)[:5000].encode(errors="replace").decode()


def _generators(call: Call) -> list[np.random.Generator]:
    return [value for value in call.named.values() if isinstance(value, np.random.Generator)]
