"""Stage 11: gini and best_split."""
