"""Runs the stages on a solution, separates its bugs, and returns a `Report`."""
