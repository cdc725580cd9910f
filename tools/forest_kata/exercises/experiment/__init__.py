"""Stage 7: whole forests."""
