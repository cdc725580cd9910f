"""Nothing outside the functions, and what they need, can cost a point."""

import sys
from contextlib import closing

import pytest

from forest_kata.checking.notes import notes_on
from forest_kata.runner.calls import Call
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import assemble
from forest_kata.runner.program import Program
from forest_kata.runner.source import Source
from handins import RIGHT, STUBS, THREE_FILES, notebook, under

GROW = "def grow():\n    return np.floor(2.5)\n"
NUMPY = "import numpy as np\n"
BESIDE = {
    "a failing assert": "assert grow() == 3",
    "a question": "n = input()",
    "an exit": "import os, sys\nsys.exit(1)\nos._exit(1)",
    "an await": "await grow()",
    "a long search": "for step in range(10**12):\n    result = grow()",
    "a missing package": "import no_such_package as plot, math\nplot.show(grow())",
    "a shell line": "!pip install it's (",
    "a magic in a block": "if True:\n    %matplotlib inline\n    files = !ls",
    "a request for help": "np.floor?",
    "half a thought": "rows = [1, 2,",
    "an unclosed quote": 'def other():\n    """Half a docstring',
    "a broken draft": "def grow(:\n    return 1",
    "a stub": "def grow():\n    raise NotImplementedError",
    "a demo that reuses the name": "grow = grow()",
    "a future import": "from __future__ import annotations",
    "a call on a library": "np.testing.assert_equal(__import__('os')._exit(1), 1)",
}


def solution_of(files):
    return assemble([Source.from_bytes(name, text.encode()) for name, text in files.items()])


def reply(files, function="grow"):
    with closing(Executor()) as executor:
        return Program(solution_of(files), [executor]).run([Call(function, {})])[0]


@pytest.mark.parametrize("other", BESIDE.values(), ids=BESIDE)
def test_what_stands_beside_a_function_does_no_harm(other):
    for cells in ([NUMPY, GROW, other], [NUMPY, other, GROW]):
        assert reply({"a.py": "\n".join(cells)}).value == 2
        assert reply({"a.ipynb": notebook(*cells)}).value == 2


@pytest.mark.parametrize(
    "code",
    [
        "import no_such_package, numpy as np\n" + GROW,
        "TABLE = {}\nTABLE['a'] = 2\ndef grow(): return TABLE['a']",
        "ROWS = []\nfor n in (1, 2):\n    ROWS.append(n)\ndef grow(): return len(ROWS)",
        "def set_up():\n    global N\n    N = 2\nset_up()\ndef grow(): return N",
        "WAYS = []\ndef way(f): WAYS.append(f)\n@way\ndef two(): return 2\ndef grow(): return WAYS[0]()",
        "def grow(): return sum([1, 1])\nsum = 0",
        "X = __import__('os')._exit(1)\nclass N:\n    def __init__(s, X): s.X = X\ndef grow(): return N(2).X",
        "def two(): return 2\ngrow = two",
        "def grow(X: Nowhere = 2): return X",
        "class Node:\n    left: Node | None\n    def two(s) -> Node: return 2\ndef grow(): return Node().two()",
        "from dataclasses import InitVar, dataclass\n@dataclass\nclass N:\n    n: InitVar[int]\n    def __post_init__(s, n): s.two = n\ndef grow(): return N(2).two",
        "n = 3\ndef grow():\n    return (5\n    %n)",
        "%run -i kata/given.py\ndef grow(): return majority([2])",
        "from kata import given\ndef grow(): return given.majority([2])",
        f"get_ipython().run_cell_magic('time', '', {NUMPY + GROW!r})",
        "get_ipython().run_line_magic('run', 'given.py')\ndef grow(): return majority([2])",
        "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# def grow():\n# \n#     return 2\n\n",
    ],
)
def test_what_a_function_needs_is_run(code):
    assert reply({"a.py": code}).value == 2
    assert reply({"a.ipynb": notebook(code)}).value == 2


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in Python 3.15")
def test_a_lazy_import_counts_like_any_other():
    assert reply({"a.py": f"rows = [1,\nlazy {NUMPY}{GROW}"}).value == 2
    assert reply({"a.py": f"lazy import numpy as np,\n{GROW}"}).crash.kind == "syntax"
    overridden = (
        "def floor(x): return 0\nlazy from math import floor\ndef grow(): return floor(2.5)"
    )
    assert reply({"a.py": overridden}).value == 2


def test_cell_magics():
    cells = NUMPY, f"%%time\n{GROW}", "%%script false\ndef grow(): return 1"
    assert reply({"a.ipynb": notebook(*cells)}).value == 2


def test_a_needed_line_that_fails_is_the_cause():
    crash = reply({"a.py": "import no_such_package as plot\ndef grow(): return plot.line()"}).crash
    assert "No module named 'no_such_package'" in crash.detail
    assert crash.frames[-1].line == 1


@pytest.mark.parametrize("body", ["    if if", "    x = (1,", "    x = 1\nreturn x", '    """Half'])
def test_a_syntax_error_in_one_function_leaves_the_others(body):
    code = f'def predict_tree(): return 1\ndef grow():\n{body}\ndef forest_predict():\n    """."""\n    return 3'
    assert [reply({"a.py": code}, f).value for f in ("predict_tree", "forest_predict")] == [1, 3]
    assert reply({"a.py": code}).crash.kind == "syntax"


def test_a_place_in_a_notebook_is_a_cell_and_a_line():
    [place] = reply({"a.ipynb": notebook("!ls", "%%time\ndef grow():\n    1 / 0")}).crash.frames
    assert str(place) == "a.ipynb, cell 2, line 3"


def test_given_keeps_added_helpers_but_not_edited_ones():
    given = "def majority(y): return 0\ndef twice(y): return 2 * majority(y)"
    files = {
        "given.py": given,
        "a.py": "from kata.given import *\ndef grow(): return twice([1]), gini([1])",
    }
    assert reply(files).value == [2, 0]
    assert notes_on(solution_of(files)) == [
        "The kit's own majority is used. Your given.py has another."
    ]


def test_the_note_says_what_was_passed_over():
    code = f"{NUMPY}LIMIT = 3\n{GROW}print(grow())\nif __name__ == '__main__': grow()"
    assert notes_on(solution_of({"a.py": code})) == ["Not run, as no function needs it: a.py:5."]
    assert notes_on(solution_of(THREE_FILES)) == []


def test_two_copies_of_the_same_functions_are_one_solution():
    export = f"# In[1]:\nget_ipython().system('ls')\n{RIGHT}\nprint(1)  # a demo"
    assert solution_of({"a.ipynb": notebook(RIGHT), "a.py": export}).ambiguous == {}
    other = RIGHT.replace("depth + 1", "1 + depth")
    assert list(solution_of({"a.py": RIGHT, "b.py": other}).ambiguous) == ["grow"]
    assert solution_of({"a_old.py": other, "b.py": RIGHT}).homes["grow"] == "b"


def test_a_helper_of_ones_own_is_not_a_bonus_exercise():
    assert solution_of({"a.py": "def bootstrap(X, y): pass\nboost = 3"}).written == []
    assert solution_of({"a.py": "def bootstrap(n, rng): pass"}).written == ["bootstrap"]


def test_work_beside_an_untouched_kata_counts():
    assert len(solution_of(under("kata/", STUBS) | {"mine.py": RIGHT}).written) == 3
