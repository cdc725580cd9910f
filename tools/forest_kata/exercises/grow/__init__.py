"""Stages 2, 3 and 5: grow, without subsets."""
