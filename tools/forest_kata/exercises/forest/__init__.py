"""Stage 12: the Forest class."""
