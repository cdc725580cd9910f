"""Each kind of input at its largest, against a tenth of that."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from forest_kata.formats import notebook_of

from .drafts import seeded_draft, student_code, write_class
from .measure import CHECKER, Row, Usage, memory, slower, usage

MAX_GROWTH = 11


def rows() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small, large = (_table(folder, size) for size in (10_000, 100_000))
        return [
            *_compared("`lab` on 100,000 rows of 20 columns", large, small),
            memory("  Its memory on 10,000 rows", small.megabytes, 500),
            *_compared(
                "A draft in a notebook of 50 MB", *(_notebook(folder, n) for n in (490, 49))
            ),
        ]


def class_rows() -> list[Row]:
    with TemporaryDirectory() as scratch:
        large, small = (_class(Path(scratch), size) for size in (1000, 100))
    return [
        *_compared("A class of 1,000, half of them drafts", large, small),
        memory("  Its largest process", large.largest, 300),
    ]


def _compared(work: str, large: Usage, small: Usage) -> Iterator[Row]:
    yield slower(f"{work}, against a tenth", large.seconds, small.seconds, MAX_GROWTH)
    ratio = large.megabytes / small.megabytes
    figures = f"{large.megabytes:.0f} MB", f"{small.megabytes:.0f} MB", f"{ratio:.2f}x as much"
    yield Row("  Its memory", *figures, f"at most {MAX_GROWTH}x", ratio <= MAX_GROWTH)


def _table(folder: Path, size: int) -> Usage:
    X = np.random.default_rng(0).normal(size=(size, 19))
    y = X[:, 0] + X[:, 1] * X[:, 2] + np.random.default_rng(1).normal(size=size) > 0
    header = ",".join([*(f"c{j}" for j in range(19)), "label"])
    table = np.column_stack([X, y])
    np.savetxt(folder / "t.csv", table, fmt="%.5f", delimiter=",", header=header, comments="")
    lab = *CHECKER, "lab", "--solutions", "--data=t.csv", "--target=label"
    return usage(*lab, cwd=folder, interval=0.1)


def _notebook(folder: Path, plots: int) -> Usage:
    demos = [f"%matplotlib inline\nt{n} = grow(X, y, {n})\nplt.plot(t{n})" for n in range(plots)]
    codes = [student_code(seeded_draft(1), 0), *demos]
    notebook = json.loads(notebook_of(("code", code) for code in codes))
    for cell in notebook["cells"][1:]:
        cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": "A" * 100_000}}]
    (folder / "mine.ipynb").write_text(json.dumps(notebook))
    return usage(*CHECKER, "check", "mine.ipynb", cwd=folder, status=1)


def _class(folder: Path, size: int) -> Usage:
    write_class(folder / f"class{size}", [seeded_draft(n) if n % 2 else [] for n in range(size)])
    return usage(*CHECKER, "check", f"class{size}", cwd=folder, interval=1)
