"""Packs the kit for somewhere else: a handout, a notebook, a site, a Gradescope autograder."""
