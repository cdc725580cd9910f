"""Turns a notebook into the one Python file that its code cells amount to."""

import re
import textwrap
import warnings

_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_MAGICS_OVER_PYTHON = {"time", "timeit", "capture", "prun", "writefile", "file"}
# A magic, a shell line, the same with its result assigned, or a request for help.
_NOT_PYTHON = re.compile(r"(\s*)(?:(?:[\w, ]+=\s*)?[%!?].*|[\w.]+\?+\s*|(?:pip|conda|ls|cd)\b.*)")
_DEFINES = re.compile(r"^(?:def|class)\s", re.MULTILINE)
_FUTURE = re.compile(r"^from __future__ import .*", re.MULTILINE)
MAX_MAGICS_IN_A_CELL = 100


def notebook_code(data: bytes) -> bytes:
    """Raises ValueError if the data is not a notebook."""
    import nbformat  # slow to import, and most classes have no notebooks

    try:
        read = nbformat.reader.reads(data.decode("utf-8-sig"))  # type: ignore[no-untyped-call]
        cells = nbformat.convert(read, 4).cells  # type: ignore[no-untyped-call]
        texts = ["\n".join(c.source.splitlines()) for c in cells if c.cell_type == "code"]
    except Exception as error:  # nbformat fails in many ways on JSON of another shape
        raise ValueError("it is not a valid notebook") from error
    code = "\n\n".join(_cell(_FUTURE.sub("", text)) for text in texts)
    # In a notebook, `display` needs no import.
    header = [*_FUTURE.findall("\n".join(texts)), "display = print"]
    return "\n".join([*header, code, ""]).encode(errors="replace")


def _cell(text: str) -> str:
    if magic := _CELL_MAGIC.match(text):
        text = text[magic.end() :] if magic[1] in _MAGICS_OVER_PYTHON else ""
    text, valid = _without_magics(textwrap.dedent(text))
    return text if valid or _DEFINES.search(text) else ""


def _without_magics(text: str) -> tuple[str, bool]:
    """Only lines that Python rejects are dropped, so `% 2` on a line of its own survives."""
    lines = text.split("\n")
    for _ in range(MAX_MAGICS_IN_A_CELL):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile("\n".join(lines), "cell", "exec", dont_inherit=True)
            return "\n".join(lines), True
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _NOT_PYTHON.fullmatch(lines[at])):
                break
            lines[at] = f"{magic[1]}pass"
        except (ValueError, RecursionError, MemoryError):
            break
    return "\n".join(lines), False
