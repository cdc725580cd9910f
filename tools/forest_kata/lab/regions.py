"""Decision regions: the class that some trees vote for at each spot of a plane."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.plane import Plane, Point, choose_plane
from forest_kata.trees import Tree

COLUMNS, ROWS = 24, 8  # three panels fit a terminal
PATCHES = 6, 4  # across and up: one training row in each leaves the regions visible
CLEAR_LEAD = 0.3  # a share of the trees: with two classes, 65 votes to 35


class Box(NamedTuple):
    """The cells that reach one leaf. As in a slice, `right` and `top` are just outside."""

    left: int
    right: int
    bottom: int
    top: int
    label: int


@dataclass(frozen=True)
class Regions:
    """Plain data, for a picture in the terminal."""

    across: str
    up: str
    classes: tuple[str, ...]
    points: list[Point]
    panels: dict[str, list[list[int | None]]]
    """By title, each cell's winning label, or None for a close vote. The lowest row is first."""


def regions(data: Dataset, forests: Mapping[str, Sequence[Tree]]) -> Regions | None:
    """A panel for each list of trees, under its title. None where no picture can be drawn."""
    if (plane := small_plane(data)) is None:
        return None
    panels = {title: [boxes(tree, plane) for tree in trees] for title, trees in forests.items()}
    return regions_of_boxes(data, plane, panels)


def small_plane(data: Dataset) -> Plane | None:
    return choose_plane(data, COLUMNS, ROWS)


def regions_of_boxes(
    data: Dataset, plane: Plane, forests: Mapping[str, Iterable[list[Box]]]
) -> Regions:
    across, up = plane.axes
    panels = {}
    for title, trees in forests.items():
        votes = np.zeros((len(data.classes), len(up.centres), len(across.centres)), dtype=int)
        for box in (box for tree in trees for box in tree):
            votes[box.label, box.bottom : box.top, box.left : box.right] += 1
        *_, second, most = np.sort(votes, axis=0)
        winners = votes.argmax(axis=0).astype(object)
        winners[most - second < CLEAR_LEAD * votes.sum(axis=0)] = None
        panels[title] = winners.tolist()
    spread = {
        (round(point.across * PATCHES[0]), round(point.up * PATCHES[1])): point
        for point in plane.points
    }
    names = _axis_name(data, across.feature), _axis_name(data, up.feature)
    return Regions(*names, data.classes, list(spread.values()), panels)


def _axis_name(data: Dataset, feature: int) -> str:
    name = data.features[feature]
    return f"{name} (from no to yes)" if data.is_yes_or_no(feature) else name


def boxes(tree: Tree, plane: Plane) -> list[Box]:
    """A tree cuts the plane into boxes, since every feature only rises or falls along one axis."""

    def cut(node: Tree, cells: list[list[int]]) -> Iterator[Box]:
        if "value" in node:
            across, up = cells
            yield Box(across[0], across[-1] + 1, up[0], up[-1] + 1, int(node["value"]))
            return
        axis, values = plane.values[node["feature"]]
        threshold = node["threshold"]
        left = [cell for cell in cells[axis] if values[cell] <= threshold]
        right = [cell for cell in cells[axis] if values[cell] > threshold]
        for child, part in ((node["left"], left), (node["right"], right)):
            if part:
                yield from cut(child, [cells[0], part] if axis else [part, cells[1]])

    return list(cut(tree, [list(range(len(axis.centres))) for axis in plane.axes]))
