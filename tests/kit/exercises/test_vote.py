"""The known bugs of forest_predict."""

import pytest

from variants import first_bug

VOTES = "[predict_tree(tree, x) for tree in trees]"
VOTE = f"majority({VOTES})"
ANSWERS = f"np.array([{VOTE} for x in X])"


def voting(pick):
    return VOTE, f"(lambda v: {pick})({VOTES})"


# The stage that must fail, the bug's id, then pairs of old and new text of the reference.
# fmt: off
BUGS = [
    ("vote", "vote_tie_to_first", *voting("max(v, key=v.count)")),
    ("vote", "vote_tie_to_larger", *voting("max(v, key=lambda k: (v.count(k), k))")),
    ("vote", "vote_tie_not_smaller", *voting("max(set(v), key=v.count)")),
    ("vote", "vote_averaged", *voting("round(np.mean(v))")),
    ("vote", "vote_labels_as_positions", *voting("np.bincount(v).argmax()")),
    ("vote", "vote_labels_converted", ANSWERS, f"{ANSWERS}.astype(float)"),
    ("vote", "only_first_tree", "for tree in trees", "for tree in trees[:1]"),
    ("vote", "skips_trees", "for tree in trees", "for tree in trees[:100]"),
    ("vote", "only_one_row", "for x in X", "for x in X[:1]"),
    ("vote", "one_answer_per_tree", ANSWERS, "[majority([predict_tree(t, x) for x in X]) for t in trees]"),
    ("vote", "answers_not_a_list", ANSWERS, f"({VOTE} for x in X)"),
    ("vote", "changes_arguments", "    return np", "    trees.reverse()\n    return np"),
    ("generated", "rows_interfere", "for x in X", "for x in X[:1024]"),
]
# fmt: on


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_fails_where_it_is_taught_and_is_named(tmp_path, bug):
    stage, name, *edits = bug
    assert first_bug(tmp_path, "forest_predict", edits) == (stage, name)
