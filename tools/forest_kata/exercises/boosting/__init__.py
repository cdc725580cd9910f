"""Stage 9: boost and boost_predict."""
