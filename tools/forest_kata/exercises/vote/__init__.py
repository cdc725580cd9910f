"""Stage 4: forest_predict."""
