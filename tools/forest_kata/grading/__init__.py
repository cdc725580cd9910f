"""Grades a whole class: reading the download, the batch, scores and saved results."""
