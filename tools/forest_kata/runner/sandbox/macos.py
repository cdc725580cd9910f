"""Confinement on macOS, where `sandbox-exec` starts the process under a profile."""

import json
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from forest_kata.course.paths import PACKAGE

PROGRAM = Path("/usr/bin/sandbox-exec")
# The profile applies before Python starts, so the modules that the process runs must be readable.
_OWN_MODULES = ("__init__.py", "errors.py", "text.py", "__pycache__", "runner", "course")
_PROFILE = """(version 1)
(deny default)
; The default leaves this open, and it would show the checker's environment.
(deny process-info*)
(allow process-exec {python})
(allow process-info* signal (target self))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.")
    (sysctl-name-prefix "kern.os") (sysctl-name "kern.version" "kern.hostname" "kern.usrstack64"))
(allow file-read-metadata)
(allow file-read* file-map-executable (literal "/") {readable})
(deny file-read-data {hidden})
(allow file-read-data {folders} {own})
(allow file-read* file-write* (literal "/dev/null") {scratch})
"""


@dataclass(frozen=True)
class Profile:
    readable: list[Path]
    hidden: list[Path]

    def command(self, scratch: Path) -> tuple[str, ...]:
        """What Python is started through. Of the rules that match, the last one wins."""
        python = [Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()]
        readable = [*self.readable, python[0] / "pyvenv.cfg", Path(sys.executable).resolve()]
        # In a framework build, as from python.org or Homebrew, `python` only loads the library
        # `Python` at the top of this folder, and then runs Resources/Python.app in its place.
        readable += python[1:] if sysconfig.get_config_var("PYTHONFRAMEWORK") else []
        # A hidden folder may hold the very environment that we run in.
        rescued = [path for path in readable if set(self.hidden) & set(path.parents)]
        own = [PACKAGE / name for name in _OWN_MODULES]
        profile = _PROFILE.format(
            python=_filters("subpath", python),
            readable=_filters("subpath", readable),
            hidden=_filters("subpath", [p for p in self.hidden if p not in PACKAGE.parents]),
            folders=_filters("literal", [PACKAGE.parent, PACKAGE]),
            own=_filters("subpath", own + [p for p in rescued if p not in PACKAGE.parents]),
            scratch=_filters("subpath", [scratch]),
        )
        return str(PROGRAM), "-p", profile


def _filters(kind: str, paths: Iterable[Path]) -> str:
    return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in paths)
