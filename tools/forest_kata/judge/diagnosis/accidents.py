"""Mistakes that the kind of accident, or of exception, is enough to name."""

import re

from forest_kata.learner.calls import Accident, Call

_UNDECODABLE = re.compile(r"^(Syntax|Value)Error: .*(null bytes|codec can't decode|Non-UTF-8)")
_NO_RNG = re.compile(r"AttributeError: .NoneType. .* .(choice|permutation|shuffle|integers).")
_BAD_CALL = re.compile(r"TypeError: .*(positional|keyword|keyword-only|values for) argument")
_BY_KIND = {
    "missing": "missing_function",
    "syntax": "syntax_error",
    "recursion": "endless_recursion",
    "reference": "imports_reference",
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
# These are symptoms. They are offered only when no better explanation was found.
_LAST_RESORT = {
    "ValueError: majority() needs at least one": "nothing_to_count",
    "UnboundLocalError": "never_assigned",
}


def name_accident(accident: Accident) -> str | None:
    if accident.loading and _UNDECODABLE.search(accident.detail):
        return "not_utf_8"
    if accident.kind == "died" and re.fullmatch(r"exit status \d{1,3}", accident.detail):
        return "ends_the_program"  # as opposed to a crash, or a kill
    if accident.kind != "exception":
        return _BY_KIND.get(accident.kind)
    if certain := _by_message(accident, _CERTAIN):
        return certain
    if accident.loading:
        return "crashes_on_import"
    if _BAD_CALL.match(accident.detail) and not accident.frames:
        return "changed_signature"
    return None


def name_exception(accident: Accident, call: Call) -> str | None:
    if call.function == "predict_tree" and accident.detail.startswith("KeyError: '"):
        return "key_not_in_node"
    if call.function == "grow" and "rng" not in call.keywords and _NO_RNG.match(accident.detail):
        return "draws_without_max_features"
    return _by_message(accident, _LAST_RESORT)


def _by_message(accident: Accident, names: dict[str, str]) -> str | None:
    return next((name for start, name in names.items() if accident.detail.startswith(start)), None)
