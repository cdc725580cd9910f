"""The known bugs of predict_tree."""

import pytest

from variants import first_bug

WALK = 'goes_left = x[tree["feature"]] <= tree["threshold"]'

# The stage that must fail, the bug's id, then pairs of old and new text of the reference.
# fmt: off
BUGS = [
    ("predict", "predict_equal_goes_right", WALK, WALK.replace("<=", "<")),
    ("predict", "predict_sides_swapped", WALK, WALK.replace("<=", ">")),
    ("predict", "predict_inexact", WALK, WALK + " + 1e-9"),
    ("predict", "predict_inexact", '<= tree["threshold"]', '<= x.dtype.type(tree["threshold"])'),
    ("predict", "predict_wrong_column", 'x[tree["feature"]]', "x[0]"),
    ("predict", "label_zero", '"value" not in tree', 'not tree.get("value")'),
    ("predict", "predict_stops_short", "while ", "if "),
    ("predict", "key_not_in_node", 'tree["threshold"]', 'tree["treshold"]'),
    ("predict", "predict_returns_child", 'tree = tree["left"] if', 'return tree["left"] if'),
    ("predict", "predict_returns_leaf", 'return tree["value"]', "return tree"),
    ("predict", "label_converted", 'return tree["value"]', 'return float(tree["value"])'),
    ("predict", "returns_nothing", 'return tree["value"]', 'print(tree["value"])'),
    ("predict", "changes_arguments", 'return tree["value"]', 'return tree.pop("value")'),
    ("predict", "changed_signature", "x: Array)", "x: Array, depth)"),
    ("predict", "remembers", "x: Array)", "x: Array, seen={})", 'return tree["value"]',
     'return seen.setdefault(tuple(x), tree["value"])'),
]
# fmt: on


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_fails_where_it_is_taught_and_is_named(tmp_path, bug):
    stage, name, *edits = bug
    assert first_bug(tmp_path, "predict_tree", edits) == (stage, name)
