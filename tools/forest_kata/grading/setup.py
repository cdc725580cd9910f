"""What a class is graded under: the same for every student, and known before any is run."""

import hashlib
import platform
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata

from forest_kata.course.paths import GIVEN, PACKAGE, SOLUTIONS, STAGE_TESTS, kit_files
from forest_kata.grading.settings import Settings
from forest_kata.runner.sandbox import Sandbox

LIBRARIES = ("numpy", "hypothesis", "pytest")


@dataclass(frozen=True)
class Setup:
    settings: Settings
    seed: int
    sandbox: Sandbox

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
            self.settings.rubric,
            self.settings.limits,
            self.seed,
            self.sandbox.in_force,
        )
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _digest_of_kit() -> str:
    digest = hashlib.sha256(GIVEN.read_bytes())
    for folder in (STAGE_TESTS, SOLUTIONS, PACKAGE):
        for file in kit_files(folder):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
