"""Finds a solution's functions and runs them, in this process or in one of their own."""
