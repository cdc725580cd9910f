"""What a class is graded under: the same for every student, and known before any is run."""

import hashlib
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path

from forest_kata.classroom.settings import Settings, find_settings
from forest_kata.course.paths import GIVEN, PACKAGE, SOLUTIONS, STAGE_TESTS
from forest_kata.learner.confinement.rooms import Confinement, confinement
from forest_kata.learner.confinement.selftest import Guards, prove_guards
from forest_kata.learner.process import LearnerProcess

LIBRARIES = ("numpy", "hypothesis", "pytest")


@dataclass(frozen=True)
class Terms:
    settings: Settings
    seed: int
    confinement: Confinement
    guards: Guards

    @cached_property
    def versions(self) -> dict[str, str]:
        kit = next(iter(metadata.distributions(name="forest-kata")), None)
        return {
            "forest-kata": kit.version if kit else "not installed",
            "tests": _digest_of_kit(),
            "python": platform.python_version(),
            **{library: metadata.version(library) for library in LIBRARIES},
        }

    @cached_property
    def digest(self) -> str:
        """Changes with anything but the student's work that could change a grade."""
        installed = sorted(str(package.name) for package in metadata.distributions())
        facts = (
            installed,
            self.versions,
            self.settings.points,
            self.settings.limits,
            self.seed,
            self.guards,
        )
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def agree_terms(home: Path, private: Sequence[Path], seed: int, unconfined: bool) -> Terms:
    """Read the settings that apply in the folder `home`, and prove the guards."""
    settings = find_settings(home)
    if unconfined:
        return Terms(settings, seed, Confinement(), Guards())
    rooms = confinement(private, settings.limits)
    with LearnerProcess(make_room=rooms) as process:
        return Terms(settings, seed, rooms, prove_guards(process, rooms.mechanism))


def kit_files(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if "__pycache__" not in file.relative_to(folder).parts)


def _digest_of_kit() -> str:
    digest = hashlib.sha256(GIVEN.read_bytes())
    for folder in (STAGE_TESTS, SOLUTIONS, PACKAGE):
        for file in kit_files(folder):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
