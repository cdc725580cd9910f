"""Stage 8: bootstrap, oob_error and choose_max_features."""
