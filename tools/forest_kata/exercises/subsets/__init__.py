"""Stage 6: grow, with a random subset of the features at each split."""
