"""What the search for a bug's line has to know of this exercise."""

from forest_kata.exercises.common.mending import Mending

MENDING = Mending(placeholder_size=4)  # a whole bootstrap is one short call
