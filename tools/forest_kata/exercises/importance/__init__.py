"""Stage 10: permutation_importance."""
