"""Datasets, and the statistics of forests that the learner's code grows."""
