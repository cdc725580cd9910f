"""What to say of a crash, and the bugs that its kind is enough to name."""

import re

from forest_kata.runner.calls import Crash, CrashKind

_MESSAGES: dict[CrashKind, str] = {
    "not_started": "{function} is not written yet.",
    "missing": "No function named {function} was found.",
    "ambiguous": "Several files define {function}, so it is not clear which to check: {detail}",
    "syntax": "Python cannot read this code. {detail}",
    "exception": "{subject} raised {detail}",
    "recursion": "{subject} kept calling itself until Python stopped it (RecursionError).",
    "reference": "{subject} imports the reference solution.",
    "library": "{function} hands its work to {detail}.",
    "processes": "{subject} uses multiprocessing or starts another program.",
    "input": "{subject} waits for keyboard input.",
    "breakpoint": "{subject} stops at a breakpoint().",
    "exit": "{subject} tried to end the program ({detail}).",
    "died": "{subject} ended its Python process without an answer ({detail}).",
    "time": "{subject} was still running after {detail}, and was stopped.",
    "memory": "{subject} ran out of memory ({detail}).",
    "quota": "{subject} was stopped: {detail}.",
}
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


def describe_crash(function: str, crash: Crash) -> str:
    if crash.kind == "not_started" and crash.detail:
        function = crash.detail  # one method of a class
    subject = f"A line that {function} needs" if crash.loading else function
    message = _MESSAGES[crash.kind].format(function=function, subject=subject, detail=crash.detail)
    if crash.kind == "missing" and crash.detail:
        message += f" There is one named {crash.detail}: should that be {function}?"
    return message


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
