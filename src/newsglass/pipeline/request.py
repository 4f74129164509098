"""What a user can ask of an analysis."""

from dataclasses import dataclass

from newsglass.errors import InputError

MAX_TOPICS = 1000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Request:
    """None keeps the last choice. A choice that differs from the last one trains the topics again."""

    topics: int | None = None
    seed: int | None = None
    retrain: bool = False

    def __post_init__(self) -> None:
        if self.topics is not None and not 1 <= self.topics <= MAX_TOPICS:
            raise InputError(f"The number of topics must be from 1 to {MAX_TOPICS}.")
        if self.seed is not None and not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED}.")
