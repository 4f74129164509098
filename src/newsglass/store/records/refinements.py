"""Which documents belong to each finer model."""

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from newsglass.errors import InputError
from newsglass.store.records import models
from newsglass.store.records.topics import tidy_name

Ids = NDArray[np.int64]

LEAST_DOCUMENTS = 20


def refinements_in_use(corpus: int) -> QuerySet[models.Refinement]:
    return models.Refinement.objects.filter(model__corpus_id=corpus, model__in_use=True).order_by("pk")


def check_name(corpus: int, name: str) -> str:
    """The name as it is stored, if another finer model may have it."""
    if not (name := tidy_name(name)):
        raise InputError("A finer model needs a name.")
    if refinements_in_use(corpus).filter(name=name).exists():
        raise InputError(f"There is a finer model named “{name}” already. Remove it, or choose another name.")
    return name


def check_size(documents: int) -> None:
    if documents < LEAST_DOCUMENTS:
        raise InputError(
            f"A finer model takes {LEAST_DOCUMENTS} analysed documents in one language, and {documents} are selected."
        )


def are_members(refinement: models.Refinement, ids: Ids) -> NDArray[np.bool_]:
    # The byte at the end stands for all later documents.
    packed = np.frombuffer(bytes(refinement.members) + b"\0", np.uint8)
    found: NDArray[np.bool_] = packed[np.minimum(ids >> 3, len(packed) - 1)] >> (7 - ids % 8) & 1 > 0
    return found


def admit(refinement: models.Refinement, ids: Ids, considered: int) -> None:
    """Add members, all with ids up to `considered`. The row is not saved."""
    bits = np.unpackbits(np.frombuffer(bytes(refinement.members) + b"\0", np.uint8), count=considered + 1)
    bits[ids] = 1
    refinement.members, refinement.considered = np.packbits(bits).tobytes(), considered
