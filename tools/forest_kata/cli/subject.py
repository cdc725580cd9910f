"""Finds out what the paths on a command line hold: one solution, or a class."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from forest_kata.classroom.layouts import read_class
from forest_kata.classroom.submissions import Obstacle, Submission
from forest_kata.course.paths import enclosing_workspace
from forest_kata.errors import KataError
from forest_kata.learner.target import Target, find_target, is_own_work


def find_subject(
    paths: Sequence[Path], options: Namespace, as_class: bool = False
) -> Target | list[Submission]:
    """With `as_class`, one solution at a path is a class of one."""
    if as_class and not paths:
        raise KataError("--out is for a class. Give the path of its submissions too.")
    if options.solutions and paths:
        raise KataError("Give a path or --solutions, not both.")
    if not paths or (len(paths) == 1 and not as_class and is_own_work(paths[0])):
        return find_target(options.solutions)
    found = read_class(paths)
    if isinstance(found, list):
        return found
    return [found] if as_class else _target(found, paths, options.unconfined)


def _target(submission: Submission, paths: Sequence[Path], unconfined: bool) -> Target:
    path = paths[0].resolve()
    is_container = len(paths) == 1 and (path.is_dir() or path.suffix.lower() == ".zip")
    # The paths in the work of a folder named kata begin with that name.
    folder = path if is_container and path.name != "kata" else paths[0].absolute().parent
    solution = submission.work.solution(folder.as_posix())
    if isinstance(solution, Obstacle):
        raise KataError(f"{paths[0]}: {solution.message}")
    # Plain pytest, and so the debugger, reads only a Python file or a folder of them.
    homes = {Path(source.path) for name, source in solution.modules.items() if name != "given"}
    plain = all(h.suffix == ".py" and path in (h, h.parent, h.parent.parent) for h in homes)
    debuggable = len(paths) == 1 and plain and path.suffix.lower() != ".zip"
    workspace = enclosing_workspace(Path.cwd()) if debuggable else None
    again = (*map(str, paths), *["--unconfined"] * unconfined)
    return Target(solution, workspace, again, (f"--solution={paths[0]}",), tuple(paths))
