"""Solutions made by editing the reference, and the means to judge them in this process."""

from forest_kata.course.stages import EXERCISES
from forest_kata.course.stubs import solution_text
from forest_kata.judge.progress import check
from forest_kata.judge.session import with_judge
from forest_kata.learner.learner import Learner, start_processes
from forest_kata.learner.solution import read_solution

CORE_FILES = EXERCISES[:3]


def edited(exercise, *edits):
    """The reference file with each (old, new) pair of code replaced."""
    text = solution_text(exercise)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, f"the reference {exercise} no longer holds {old!r}"
        text = text.replace(old, new)
    return text


def write_kata(workspace, exercises=CORE_FILES, **files):
    """Write the reference `exercises` into workspace/kata, and then `files` over them."""
    folder = workspace / "kata"
    folder.mkdir(exist_ok=True)
    for name, text in ({name: solution_text(name) for name in exercises} | files).items():
        (folder / f"{name}.py").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def judged(path, only=None, limits=None, seed=0):
    with start_processes(1, limits) as processes:
        learner = Learner(read_solution(path), processes)
        return with_judge(lambda judge: check(judge, learner, seed, only))
