"""Bugs that the kind of crash, or of exception, is enough to name."""

import re

from forest_kata.runner.calls import Crash

_BAD_CALL = re.compile(r"TypeError: .*(positional|keyword|keyword-only|values for) argument")
_BY_KIND = {
    "missing": "missing_function",
    "syntax": "syntax_error",
    "recursion": "endless_recursion",
    "reference": "imports_reference",
    "library": "uses_library_trees",
    "processes": "starts_processes",
    "input": "waits_for_input",
    "breakpoint": "leftover_breakpoint",
    "exit": "ends_the_program",
    "time": "endless_loop",
    "memory": "runaway_memory",
}
_CERTAIN = {
    "ModuleNotFoundError": "bad_import",
    "ImportError": "bad_import",
    "NameError": "unknown_name",
    "NotImplementedError": "placeholder_left",
    "ValueError: best_split() takes one column": "not_a_column",
    "ValueError: The truth value of an array": "array_as_condition",
}
# Offered only when no better explanation was found.
_LAST_RESORT = {"UnboundLocalError": "never_assigned"}


def name_crash(crash: Crash) -> str | None:
    if crash.kind == "died" and re.fullmatch(r"exit status \d{1,3}", crash.detail):
        return "ends_the_program"  # as opposed to a crash, or a kill
    if crash.kind != "exception":
        return _BY_KIND.get(crash.kind)
    if certain := _by_message(crash, _CERTAIN):
        return certain
    if crash.loading:
        return "crashes_on_import"
    if _BAD_CALL.match(crash.detail) and not crash.frames:
        return "changed_signature"
    return None


def name_symptom(crash: Crash) -> str | None:
    return _by_message(crash, _LAST_RESORT)


def _by_message(crash: Crash, names: dict[str, str]) -> str | None:
    return next((name for start, name in names.items() if crash.detail.startswith(start)), None)
