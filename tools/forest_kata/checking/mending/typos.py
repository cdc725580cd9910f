"""Corrects slips that keep a function from being defined at all."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forest_kata.checking.mending.code import Code, Edit, Splice
from forest_kata.runner.solution import Solution
from forest_kata.runner.statements import syntax_error

LINES_TRIED = 8
_CORRECTIONS = [
    (r"\b(else if|elseif|elsif)\b", "elif"),
    (r"$", ":"),
    (r"(?<![=<>!])=(?![=<>])", "=="),
    (r"=([<>])", r"\1="),
    (r"&&", "and"),
    (r"\|\|", "or"),
    (r"\+\+", " + 1"),
    *((r"(?=:?$)", bracket) for bracket in ")]}"),
    (r"$", ","),
    (r"[)\]}]", ""),
    (r"(?<=['\"]) *=", ":"),
    (r"(?<=['\"])\w+", r'\g<0>"'),
    (r"(?<=['\"])\w+", r"\g<0>'"),
    (r"(?<=[\w)\]]) (?=[\w'\"])", ", "),
    *((r"(?=[,\])]| [<>=])", bracket) for bracket in ")]"),
]


def syntax_corrections(code: Code) -> list[Edit]:
    """The edits that get Python past the first error in a function's code, the best first."""
    broken = next((statement for statement in code.statements if statement.error), None)
    if broken is None or broken.error is None:
        return []
    wrong, edits = broken.error.lineno or broken.first, []
    start, end = code.offset(broken.first), code.offset(broken.last + 1)
    nearby = [n for n in range(broken.first, broken.last + 1) if code.lines[n - 1].strip()]
    for line in sorted(nearby, key=lambda n: abs(n - wrong))[:LINES_TRIED]:
        for splice in _splices(code, line):
            text = code.text[start : splice.start] + splice.text + code.text[splice.end : end]
            error = syntax_error(text)
            if error is None or broken.first + (error.lineno or 1) - 1 > max(line, wrong) + 1:
                edits.append(Edit("syntax_error", bool(error), line, (splice,)))
        if any(edit.rank == 0 for edit in edits):
            break
    return sorted(edits, key=lambda edit: edit.rank)


def renaming(solution: Solution, old: str, function: str) -> tuple[Code, Edit]:
    """For a function that is there under a name very like its own."""
    module = next(name for name, each in solution.modules.items() if old in each.outline.functions)
    code = Code(replace(solution, homes=solution.homes | {function: module}), function)
    uses = re.finditer(rf"\b{old}\b(?= *\()", code.text)
    line = code.source.outline.definitions[old].first
    return code, Edit("missing_function", 0, line, tuple(Splice(*u.span(), function) for u in uses))


def _splices(code: Code, line: int) -> Iterator[Splice]:
    start, text = code.offset(line), code.lines[line - 1].partition("#")[0].rstrip()
    for pattern, new in _CORRECTIONS:
        for found in re.finditer(pattern, text):
            yield Splice(start + found.start(), start + found.end(), found.expand(new))
    above = next((each for each in code.lines[: line - 1][::-1] if each.strip()), "")
    indent = above[: len(above) - len(above.lstrip())]
    for new in (indent, indent + "    ", indent[:-4], indent[:-8]):
        yield Splice(start, start + len(text) - len(text.lstrip()), new)
