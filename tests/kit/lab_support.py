"""What the tests of the lab and the quiz share."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from forest_kata.course.paths import GIVEN, SOLUTIONS
from forest_kata.lab.grower import Grower
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import read_solution


def reference_grower():
    """Yields a grower that runs the reference in this process. Make a fixture of it."""
    executor = Executor()
    executor.load(read_solution(SOLUTIONS))
    with ThreadPoolExecutor(1) as pool:
        yield Grower(lambda calls: [reply.value for reply in executor.run(calls)], pool)
    executor.close()


def solved_workspace(folder, old="", new=""):
    """A workspace that holds the reference, with one change to its grow.py."""
    kata = shutil.copytree(SOLUTIONS, folder / "kata")
    shutil.copy(GIVEN, kata)
    source = (kata / "grow.py").read_text(encoding="utf-8")
    assert old in source
    (kata / "grow.py").write_text(source.replace(old, new, 1), encoding="utf-8")
    return folder
