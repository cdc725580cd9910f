"""Tells students from the parts of one solution, where no platform has named them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from forest_kata.grading.intake.files import EXERCISE_FILES, Item
from forest_kata.grading.intake.platforms import Label
from forest_kata.grading.intake.submissions import Person
from forest_kata.runner.finding import assemble

_KIT_NAMES = {"kata", "kata.py", "src", "tests", "given.py", *EXERCISE_FILES}
_PAPERWORK = re.compile(r"(readme|licen[cs]e).*|.*\.(csv|xlsx|md|yml|json|toml|ini|lock|cfg)")
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z]\w{0,4}$")
# A name made only of these words, and short numbers, is a thing's and not a person's.
_COMMON_WORD = re.compile(
    r"(assignment|homework|hw|lab|project|problem|set|pset|exercise|part|stage|week|cs|lesson"
    r"|handout|instruction|description|spec|rubric|syllabus|slide|note|report|writeup|index"
    r"|starter|template|skeleton|stub|blank|example|solution|reference|code|file|main|notebook"
    r"|util|helper|data|image|figure|plot|screenshot|result|output|doc|requirement|env|venv"
    r"|random|forest|kata|tree|grow|predict|bagging|boosting|importance|grade|feedback"
    r"|old|new|final|copy|backup|draft|scratch|untitled|my|v|class|section|submission|late)s?"
)


def plain_labels(items: Sequence[Item]) -> dict[str, Label]:
    """Each item is named for its student. A notebook and its export are one student's."""
    notebooks = {_words(item): item for item in items if _suffix(item) == ".ipynb"}
    labels = {}
    for item in items:
        owner = notebooks.get(_words(item), item) if _suffix(item) == ".py" else item
        file = "" if item.is_folder and item.name.lower() != "kata" else item.name
        labels[item.name] = Label((Person(_stem(owner), owner.name),), file)
    return labels


def possible_students(items: Sequence[Item]) -> list[Item]:
    """All but the starter files and paperwork."""
    items = [item for item in items if item.name.lower() not in _KIT_NAMES]
    # Beside hw_1.py and hw_2.py, hw_3.pdf is a student's.
    patterns = {_pattern(i) for i in items if has_common_name(i) and i.has_work}

    def is_nobodys(item: Item) -> bool:
        if not item.is_folder and _PAPERWORK.fullmatch(item.name.lower()):
            return True
        if item.is_test:
            return not item.written
        if not has_common_name(item) or (has_class_name(item) and _has_stubs(item)):
            return False
        return "starter" in _words(item) or not (item.has_work or _pattern(item) in patterns)

    return [item for item in items if not is_nobodys(item)]


def has_common_name(item: Item) -> bool:
    """Whether it is called something like `hw3_final`, which names no person."""
    words = [word for word in _words(item) if not (word.isdigit() and len(word) <= 4)]
    return bool(words) and all(map(_COMMON_WORD.fullmatch, words))


def has_class_name(item: Item) -> bool:
    return bool({"class", "section", "students", "submissions"} & set(_words(item)))


def is_workspace(items: Sequence[Item]) -> bool:
    """Whether there is work under the kit's own names, such as `kata/` or `grow.py`."""
    return any(item.written for item in items if item.name.lower() in _KIT_NAMES)


def count_solutions(items: Sequence[Item]) -> int:
    """How many of these items write the same function."""
    labels = plain_labels(items)
    written = {
        (labels[item.name].people if item.source else item, function)
        for item in items
        for function in item.written
    }
    return max(Counter(function for _, function in written).values(), default=0)


def is_class(items: Sequence[Item]) -> tuple[bool, bool]:
    """Whether the items of a folder are several students' work, and whether that is certain."""
    students = possible_students(items)
    named = [item for item in students if not has_common_name(item)]
    if is_workspace(items):
        # The rest are its backups, unless they are several people's solutions.
        rivals = count_solutions(named)
        return rivals > 1, rivals == 0

    labels = plain_labels(students)
    # An export tells nothing that its notebook does not.
    students = [item for item in students if labels[item.name].people[0].id == item.name]
    started = [item for item in students if item.has_work or _has_stubs(item)]
    if not started:  # such as files in which every function is misspelt
        with_code = [item for item in students if item.is_folder or item.is_code]
        return len(with_code) > 1, len(students) < 2
    if len(started) == 1:
        folders = [item for item in named if item.is_folder]
        if started[0] in folders and len(folders) > 1:
            return True, False
        return False, len(students) == 1 or started[0] not in named
    is_a_series = len(started) >= 2 * len(set(map(_pattern, started)))  # hw_1.py, hw_2.py
    if sum(not has_common_name(item) for item in started) < 2 and not is_a_series:
        return False, count_solutions(started) < 2  # such as mine.py and backup/
    if not all(item.source for item in started):
        return True, True
    return _are_files_a_class(started)


def _are_files_a_class(files: list[Item]) -> tuple[bool, bool]:
    sources = [file.source for file in files if file.source]
    defined = [(f, PurePosixPath(s.path).suffix.lower()) for s in sources for f in s.functions]
    most_rivals = max(Counter(function for function, _ in defined).values())
    if most_rivals == 1:
        return False, all(map(has_common_name, files))
    if most_rivals > 2:
        return True, True
    if len(set(defined)) < len(defined):  # two notebooks, or two scripts
        return True, False
    # A notebook beside stubs, or beside its export under another name.
    return bool(assemble(sources).ambiguous), False


def _has_stubs(item: Item) -> bool:
    return any(file.source and file.is_code and file.source.functions for _, file in item.files())


def _suffix(item: Item) -> str:
    return "" if item.is_folder else PurePosixPath(item.name).suffix.lower()


def _stem(item: Item) -> str:
    keeps_dots = item.is_folder and not item.name.lower().endswith(".zip")
    return item.name if keeps_dots else _EXTENSION.sub("", item.name)


def _words(item: Item) -> tuple[str, ...]:
    """Colab's export of `My HW.ipynb` is `my_hw.py`, which has the same words."""
    return tuple(re.findall(r"\d+|[^\W\d_]+", _stem(item).lower()))


def _pattern(item: Item) -> str:
    """The same for names that differ only in their numbers."""
    return re.sub(r"\d+", "0", _stem(item).lower())
