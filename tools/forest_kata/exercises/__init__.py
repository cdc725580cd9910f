"""What right means, and the known ways to be wrong: one folder an exercise.

Each has a cases.py, and those of the other three that it needs.

cases.py     the calls that its stage makes, and the oracle that says why an answer is wrong
bugs.py      `name_bug`, which recognises a known bug from what the code does
bugs.toml    the words for each of those bugs
mending.py   tiny trials and likely corrections, with which a bug's line is found
"""
