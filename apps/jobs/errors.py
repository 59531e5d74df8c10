class Failure(Exception):
    """Work that could not be done. The message names the cause and the remedy, and anyone may read it."""


class Cancelled(Exception):
    """Raised inside a job that somebody cancelled, or whose lease another process has taken."""
