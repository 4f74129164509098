"""How long work says how far it is."""

from collections.abc import Callable

# Called with what is being done and the share of that which is finished. It stops the work by raising.
Progress = Callable[[str, float], None]

# Reported once, and worth leaving on the screen.
FIRST_RUN = "The first analysis after installing also compiles its code, which takes up to half a minute"


def unwatched(stage: str, done: float) -> None:
    pass
