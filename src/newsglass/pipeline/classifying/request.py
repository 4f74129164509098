"""What a user asks for when training a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsglass.errors import InputError
from newsglass.store.records.classifiers import check_name, check_threshold

FEATURES = ("words", "title", "structure", "embeddings")
DEFAULT_FEATURES = ("words", "title")


@dataclass(frozen=True)
class Training:
    name: str
    # A column or a field. With none, folders are the classes.
    label: str | None = None
    separator: str | None = None
    features: Sequence[str] = DEFAULT_FEATURES
    seconds: float = 60
    threshold: float | None = None

    def __post_init__(self) -> None:
        check_name(self.name)
        check_threshold(self.threshold or 0)
        if unknown := [name for name in self.features if name not in FEATURES]:
            raise InputError(f"There are no features “{unknown[0]}”. Choose from {', '.join(FEATURES)}.")
        if not {"words", "embeddings"} & set(self.features):
            raise InputError("The features have to include words or embeddings.")
        if not 0 <= self.seconds <= 86_400:
            raise InputError(f"The time budget is from 0 to 86,400 seconds, which {self.seconds} is not.")
