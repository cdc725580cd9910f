"""Tells whether the stage files in a folder are the ones that the kit came with."""

import hashlib
import json
from pathlib import Path

from forest_kata.course.stages import STAGES

DIGESTS = Path(__file__).with_name("stage_digests.json")


def digests(folder: Path) -> dict[str, str]:
    files = (folder / stage.tests.name for stage in STAGES.values())
    return {
        file.name: hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
        for file in files
        if file.is_file()
    }


def edited_stage_files(folder: Path) -> list[str]:
    shipped = json.loads(DIGESTS.read_bytes())
    return [name for name, digest in digests(folder).items() if shipped.get(name) != digest]
