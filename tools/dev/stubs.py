"""Checks that the files in kata/ are the stubs of today's solutions. `--write` makes them so."""

import sys

from forest_kata.course.paths import KIT
from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import stub_text

if __name__ == "__main__":
    for exercise in EXERCISES:
        path, stub = KIT / "kata" / f"{exercise}.py", stub_text(exercise)
        if "--write" in sys.argv:
            path.write_text(stub, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != stub:
            sys.exit(f"kata/{path.name} is not the stub. Run: python tools/dev/stubs.py --write")
