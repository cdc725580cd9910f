"""The command line. Each command lives in the module of its name, imported only when it runs."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from forest_kata.cli.options import parse
from forest_kata.errors import KataError

COULD_NOT_RUN, INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if argv is None else argv)
    # The judge's arrays are small, and a pool of BLAS threads only slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status: int = import_module(f"forest_kata.cli.{options.command}").run(options)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return INTERRUPTED
    except (KataError, OSError) as error:
        from forest_kata.views.console import make_console, safe

        make_console(stderr=True).print(safe(str(error), "red"), soft_wrap=True)
        return COULD_NOT_RUN
    return status
