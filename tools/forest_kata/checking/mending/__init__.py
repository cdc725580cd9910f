"""Finds the smallest edits that make a function right. Each of them is one bug, on one line."""
