"""What the kit's pyproject.toml says that it needs."""

import tomllib
from importlib import metadata
from typing import Any

from forest_kata.course.paths import KIT


def project() -> dict[str, Any]:
    return dict(tomllib.loads((KIT / "pyproject.toml").read_text(encoding="utf-8"))["project"])


def dependencies() -> dict[str, str]:
    """Each requirement, by the name of its package."""
    return {need.partition(">")[0]: need for need in project()["dependencies"]}


def pinned(name: str) -> str:
    """Under another version of NumPy or hypothesis, one seed gives other cases."""
    return f"{name}=={metadata.version(name)}"
