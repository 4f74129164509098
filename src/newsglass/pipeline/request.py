"""What a user can ask of an analysis."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from newsglass.errors import InputError

TopicCount = int | Literal["auto"] | None

MAX_TOPICS = 1000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Request:
    """None keeps the last choice. A choice that differs from the last one trains the topics again."""

    topics: TopicCount = None
    seed: int | None = None
    retrain: bool = False
    scheduled: bool = False
    # Models from the history to put into use, and a finer one to take out of use.
    use: list[int] | None = None
    remove: int | None = None
    # A finer model to train: its `name`, its number of `topics` or None, and its stored `selection`.
    refine: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.topics not in (None, "auto", *range(1, MAX_TOPICS + 1)):
            raise InputError(f"The number of topics must be from 1 to {MAX_TOPICS}, or auto.")
        if self.seed is not None and not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED}.")

    def stored(self) -> dict[str, Any]:
        """What a job keeps of it."""
        return {name: value for name, value in asdict(self).items() if value is not None and value is not False}
