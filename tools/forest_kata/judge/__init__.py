"""Decides whether a solution is right, and what its mistake is."""
