"""The cases of the bonus stages."""
