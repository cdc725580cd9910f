"""The kata as a notebook, in a real kernel, and the step counting that a browser needs."""

import json
from contextlib import closing

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from forest_kata.checking.check import check
from forest_kata.course.stubs import stub_parts
from forest_kata.publishing.notebook import notebook_file
from forest_kata.runner.calls import Call
from forest_kata.runner.counting import CountingExecutor
from forest_kata.runner.finding import assemble
from forest_kata.runner.kernel_cells import solution_as_run
from forest_kata.runner.source import Source
from handins import PREDICT_ONLY, RIGHT, THREE_FILES, gradebook, notebook_cell
from variants import edited, judged, write_kata

MISTAKES = [
    ("predict_tree", '<= tree["threshold"]', '< tree["threshold"]'),
    ("predict_tree", 'while "value" not in tree:', 'while "value" not in tree'),
    ("predict_tree", '        tree = tree["left"]', '        node = tree["left"]'),
    ("grow", "depth >= max_depth", "depth > max_depth"),
    ("grow", "max(features, key", "max(reversed(features), key"),
    ("grow", ", replace=False", ""),
    ("forest_predict", "in trees]", "in trees[:1]]"),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a cell, and gives its number and the text that it shows last."""
    manager, client = start_new_kernel(cwd=str(tmp_path_factory.mktemp("kernel")))

    def run_cell(code):
        shown = [""]

        def keep(message):
            shown.append(message["content"].get("data", {}).get("text/plain") or shown[-1])

        reply = client.execute_interactive(code, output_hook=keep, timeout=120)
        return reply["content"]["execution_count"], " ".join(shown[-1].split())

    run_cell("".join(json.loads(notebook_file())["cells"][1]["source"]))
    yield run_cell
    client.stop_channels()
    manager.shutdown_kernel()


@pytest.mark.parametrize("mistake", MISTAKES, ids=[new for *_, new in MISTAKES])
def test_the_kernel_gives_the_checkers_verdict(run, tmp_path, mistake):
    exercise, *edit = mistake
    for text in THREE_FILES.values():
        run(notebook_cell(text))
    number, _ = run(cell := notebook_cell(wrong := edited(exercise, *edit)))
    bug = judged(write_kata(tmp_path, **{exercise: wrong}), until_a_bug=True).problem
    line = [text.strip() for text in cell.splitlines()].index(bug.place.text) + 1
    _, screen = run("check()")
    assert bug.known.says in screen
    assert f"cell [{number}], line {line} " in screen
    assert "Hint" in run("hint()")[1]


def test_the_stubs_of_split_leave_grow_its_helpers(run):
    for text in (*map(notebook_cell, THREE_FILES.values()), stub_parts("split")[1]):
        run(text)
    assert "Write gini and best_split" in run("check('split')")[1]
    assert "The forest won" in run("check()")[1]
    assert run("grow(np.array([[1], [2]]), np.array([0, 1]), 1)['threshold']")[1] == "1.5"


def test_a_wrong_split_on_the_same_page_costs_grow_nothing():
    code = RIGHT + notebook_cell(edited("split", "gain = impurity -", "gain = impurity +"))
    with closing(CountingExecutor()) as executor:
        *_, report = check(assemble([Source("mine.py", code)]), [executor])
    assert (report.complete, report["split"].status) == (True, "failed")


def test_the_cells_count_in_the_order_of_their_last_runs():
    first, again = "import math\nK = 1\ndef grow(): return K", "def grow(): return 2 * K"
    solution = solution_as_run(["", first, "K = 5", first, "check()", again])
    with closing(CountingExecutor()) as executor:
        executor.load(solution)
        assert executor.run([Call("grow", {})])[0].value == 2


def test_as_shipped_it_raises_nothing_and_finished_it_grades_100(kata, tmp_path):
    assert kata("notebook", "mine").returncode == 0
    assert kata("notebook", "mine.ipynb").returncode == 2
    notebook = nbformat.read(path := tmp_path / "mine.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "Write predict_tree" in json.dumps(notebook)
    for name, text in THREE_FILES.items():
        [cell] = [cell for cell in notebook.cells if cell.source.startswith(f"def {name[:-3]}(")]
        cell.source = notebook_cell(text)
    nbformat.write(notebook, path)
    kata("check", path, "--out", "out")
    [row] = gradebook(tmp_path / "out")
    assert (row["score"], row["note"], row["review"]) == ("100", "", "")
    assert "Not run" not in (tmp_path / "out" / row["feedback"]).read_text("utf-8")


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("while True:\n        try: pass\n        except: pass", "time"),
        ("return [n for n in __import__('itertools').count()]", "time"),
        ("for row in (rows := [0]): rows.append(row)", "time"),
        ("input()", "input"),
        ("print('seen'); raise SystemExit", "exit"),
    ],
)
def test_counting_stops_what_would_never_end(body, kind):
    code = f"{PREDICT_ONLY}def grow(X, y, *more, **named):\n    {body}"
    with closing(CountingExecutor()) as executor:
        *_, report = check(assemble([Source("mine.py", code)]), [executor])
    assert (report["predict"].status, report.problem.failure.crash.kind) == ("passed", kind)
    assert report.problem.failure.reply.printed == ("seen\n" if "seen" in body else "")
