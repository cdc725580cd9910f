"""Checks the generated files: the stubs in kata/, and the stage files' digests.

`--write` brings them up to date.
"""

import json
import sys

from forest_kata.course.paths import KIT, STAGE_TESTS
from forest_kata.course.stage_files import DIGESTS, digests
from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import stub_text

if __name__ == "__main__":
    texts = {KIT / "kata" / f"{exercise}.py": stub_text(exercise) for exercise in EXERCISES}
    texts[DIGESTS] = json.dumps(digests(STAGE_TESTS), indent=2) + "\n"
    for path, text in texts.items():
        if "--write" in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.name} is out of date. Run: python tools/dev/stubs.py --write")
