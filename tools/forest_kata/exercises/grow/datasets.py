"""Datasets built so that a tree gives away which features it compared, and how."""

from collections.abc import Sequence

import numpy as np

from forest_kata.trees import Array


def graded(grades: Sequence[int]) -> tuple[Array, Array]:
    """One yes-or-no column for each grade. A higher grade gains more, and grade 0 is constant."""
    size = max(*grades, 2)
    y = np.repeat([0, 1], size)
    return (np.arange(2 * size)[:, None] >= np.array(grades)).astype(float), y


def one_useful(width: int, useful: int) -> tuple[Array, Array]:
    """The other columns vary, but say nothing about the label."""
    y = np.array([0, 0, 1, 1])
    X = np.tile([[0.0], [1.0], [0.0], [1.0]], width)
    X[:, useful] = y
    return X, y


def copies(width: int) -> tuple[Array, Array]:
    """Equal columns: the tree has one shape, and each split uses the lowest feature it sees."""
    y = np.repeat(np.arange(8), [1, 1, 2, 1, 2, 2, 2, 1])
    return np.tile(y[:, None].astype(float), width), y


def two_kinds(reds: int, blues: int, *columns: tuple[int, int]) -> tuple[Array, Array]:
    """Each column is given as how many (reds, blues) it sends left."""
    y = np.repeat(["red", "blue"], [reds, blues])
    X = [np.repeat([0.0, 1.0, 0.0, 1.0], [r, reds - r, b, blues - b]) for r, b in columns]
    return np.column_stack(X), y
