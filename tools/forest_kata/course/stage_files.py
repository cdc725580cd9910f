"""Tells whether the stage files in a folder are the ones that the kit came with."""

import hashlib
import json
from functools import cache
from pathlib import Path

from forest_kata.course.paths import STAGE_TESTS
from forest_kata.course.stages import STAGES

DIGESTS = Path(__file__).with_name("stage_digests.json")


def digests(folder: Path) -> dict[str, str]:
    files = (folder / stage.tests.name for stage in STAGES.values())
    return {file.name: _digest(file.read_bytes()) for file in files if file.is_file()}


def edited_stage_files(folder: Path) -> list[str]:
    shipped = json.loads(DIGESTS.read_bytes())
    return [name for name, digest in digests(folder).items() if shipped.get(name) != digest]


def is_edited(name: str, text: str) -> bool:
    """For a student's copy, which may be from this kit or from any release."""
    ours = STAGE_TESTS / name if name != "conftest.py" else STAGE_TESTS.parent / name
    return ours.is_file() and _digest(text.encode()) not in _unedited(ours)


@cache
def _unedited(file: Path) -> set[str | None]:
    earlier = json.loads(DIGESTS.with_name("earlier_digests.json").read_bytes()).values()
    releases = [json.loads(DIGESTS.read_bytes()), *earlier]
    return {_digest(file.read_bytes()), *(release.get(file.name) for release in releases)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
