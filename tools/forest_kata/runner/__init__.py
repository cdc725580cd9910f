"""Turns source files into functions, and calls them in a confined process with limits."""
