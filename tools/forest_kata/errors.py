"""The one error that users see as a message instead of a traceback."""


class KataError(Exception):
    """The command cannot run. The text says why, and what to do about it."""
