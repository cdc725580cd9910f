"""Drafts with several bugs: how soon `watch` shows a line, and how long a class of them takes."""

import math
import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from forest_kata.course.stubs import solution_text

from .measure import CHECKER, PYTEST, Row, faster, seconds, slower, solved_workspace
from .watch import save, watching

type Draft = list[tuple[str, tuple[str, str]]]
DRAFTS, MAX_SLOWDOWN = 20, 3
BUGS_LINE = r"\x1b\[36mkata/\w+\.py:\d+"  # only a proven line is in cyan
# For each exercise, edits of the reference that do not get in each other's way.
BUGS = {
    "predict_tree": [("<= tree", "< tree"), ('x[tree["feature"]]', "x[0]")],
    "grow": [
        ("depth >= max_depth", "depth > max_depth"),
        ("max(features, key", "max(reversed(features), key"),
        ("threshold, _ =", "_, threshold ="),
        ("if threshold is None", "if not threshold"),
        ("y[~left]", "y[left]"),
        (", replace=False", ""),
        ("features = sorted(", "features = list("),
    ],
    "forest_predict": [("in trees]", "in trees[1:]]"), ("[majority(", "[max(")],
}


def rows() -> list[Row]:
    drafts = list(map(seeded_draft, range(DRAFTS)))
    return [_first_line(drafts), _class(drafts)]


def seeded_draft(seed: int) -> Draft:
    every = [(exercise, edit) for exercise, edits in BUGS.items() for edit in edits]
    return random.Random(seed).sample(every, 2 + seed % 3)


def student_code(draft: Draft, number: int) -> str:
    """One file, unlike any other student's."""
    code = "\n".join(_text(exercise, draft) for exercise in BUGS)
    return code.replace("    left = X[", f"    _ = {number}\n    left = X[")


def write_class(folder: Path, drafts: list[Draft]) -> None:
    folder.mkdir()
    for number, draft in enumerate(drafts):
        (folder / f"student{number}.py").write_text(student_code(draft, number), encoding="utf-8")


def _text(exercise: str, draft: Draft) -> str:
    text = solution_text(exercise)
    for old, new in (edit for where, edit in draft if where == exercise):
        assert old in text
        text = text.replace(old, new)
    return text


def _first_line(drafts: list[Draft]) -> Row:
    ours, cold = [], []
    with solved_workspace() as workspace, watching(workspace) as terminal:
        for draft in drafts:
            exercise = next(name for name in BUGS if name in dict(draft))
            path = workspace / "kata" / f"{exercise}.py"
            time.sleep(0.5)  # nobody saves again at once
            start = time.perf_counter()
            path.write_text(_text(exercise, draft), encoding="utf-8")
            if terminal.expect([BUGS_LINE, "Save to recheck"]) == 0:
                ours.append(time.perf_counter() - start)
                terminal.expect("Save to recheck")
            else:
                ours.append(math.inf)
            cold.append(seconds(*PYTEST, "-x", cwd=workspace, status=1))
            save(terminal, path, solution_text(exercise), "You passed")
    work = "Save to the first bug's name and line"
    return faster(work, statistics.median(ours), statistics.median(cold), 1)


def _class(drafts: list[Draft]) -> Row:
    times = []
    for versions in (drafts, [draft[:0] for draft in drafts]):
        with TemporaryDirectory() as scratch:
            write_class(Path(scratch, "class"), versions)
            times.append(seconds(*CHECKER, "check", "class", cwd=Path(scratch)))
    return slower(
        f"A class of {DRAFTS} drafts, against the same mended", times[0], times[1], MAX_SLOWDOWN
    )
