"""Stage 1: follow a tree from its root to a leaf."""

from kata.given import Array, Label, Tree


def predict_tree(tree: Tree, x: Array) -> Label:
    """Return the label of the leaf that the row `x` reaches.

    A tree is made of nested dicts, each a leaf or a split:

        {"value": label}
        {"feature": j, "threshold": t, "left": tree, "right": tree}

    Rules:
    - At a split, go left when x[j] <= t, exactly, and right otherwise.
    - A tree can have any depth, and can be a single leaf.
    - Return the label as it is. It can be 0, negative, a float or a string.
    - Do not change `tree` or `x`, and remember nothing between calls.

    >>> tree = {"feature": 1, "threshold": 2.5, "left": {"value": "oak"}, "right": {"value": "elm"}}
    >>> predict_tree(tree, [9.0, 2.0])
    'oak'
    """
    while "value" not in tree:
        goes_left = x[tree["feature"]] <= tree["threshold"]
        tree = tree["left"] if goes_left else tree["right"]
    return tree["value"]
