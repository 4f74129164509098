"""What the background loops and their processes make of a server that is away."""

import logging

from newsglass.errors import UnavailableError

# The exit code of a job's process that could not reach the records.
DATABASE_WAS_AWAY = 75
SECONDS_AFTER_SETBACK = 5


def log_setback(logger: logging.Logger, message: str, error: Exception) -> None:
    """An outage takes one line, and anything else its traceback."""
    if isinstance(error, UnavailableError):
        logger.warning("%s: %s", message, error)
    else:
        logger.error(message, exc_info=error)
