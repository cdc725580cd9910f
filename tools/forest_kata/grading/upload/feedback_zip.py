"""The zip of feedback that Canvas, Moodle and Brightspace attach to each student's hand-in."""

import textwrap
from collections.abc import Mapping
from pathlib import PurePosixPath

from forest_kata.formats import notebook_of, zipped


def feedback_zip(texts: Mapping[str, str]) -> bytes:
    """Each text goes under its path, as the type of file that the path names."""
    return zipped({path: _as_type(PurePosixPath(path).suffix, t) for path, t in texts.items()})


def _as_type(suffix: str, text: str) -> bytes:
    if suffix == ".zip":
        return zipped({"feedback.txt": text.encode()})
    if suffix == ".md":
        return textwrap.indent(text, "    ").encode()
    comments = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    if suffix == ".ipynb":  # a code cell, since a viewer would render the HTML in any other
        return notebook_of([("code", comments)])
    return (comments if suffix == ".py" else text).encode()
