"""Hands the results back: the platform's own sheet filled in, and a zip of feedback.

`sheets` reads an exported sheet, `matching` finds each student's rows, and `filling` writes it.
"""
