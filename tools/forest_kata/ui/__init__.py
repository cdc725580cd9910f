"""Turns results into screens and pages. No other package draws."""
