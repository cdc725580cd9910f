"""Loads the plugin that runs your code and locks the stages."""

import sys
from importlib.util import find_spec

if find_spec("forest_kata") is None:
    sys.exit(
        "This pytest cannot see Forest Kata. Run `nox` once, then activate its environment:\n"
        "  source .venv/bin/activate     (on Windows: .venv\\Scripts\\activate)"
    )

pytest_plugins = ["forest_kata.plain_pytest"]
