"""The machinery behind `watch` and `dojo`."""
