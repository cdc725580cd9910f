"""Stage 1: predict_tree."""
