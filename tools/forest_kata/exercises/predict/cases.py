"""One row, one tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from forest_kata.exercises.common.case import Case, Drawing, Failure, is_label
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, pruned, route
from forest_kata.wording import brief, number


@dataclass(frozen=True, eq=False)
class PredictCase(Case):
    tree: Tree
    x: Array

    def call(self) -> Call:
        return Call("predict_tree", {"tree": self.tree, "x": self.x})

    def fault(self, value: Any) -> Failure | None:
        x = self.x.tolist()
        way, label = route(self.tree, x)
        if is_label(value) and value == label:
            return None
        node, working = self.tree, []
        for side in way:
            j, sign = node["feature"], "<=" if side == "left" else ">"
            working.append(f"x[{j}] = {number(x[j])} {sign} {number(node['threshold'])}: go {side}")
            node = node[side]
        drawing = Drawing(self.tree, way, "x ends here")
        message = f"The row reaches the leaf {label!r}, but predict_tree gave {brief(value)}."
        lines = tuple(working[-6:])
        return Failure("prediction", message, brief(value), repr(label), drawing, working=lines)

    def smaller(self) -> Iterator[Case]:
        return (replace(self, tree=tree) for tree in pruned(self.tree))
