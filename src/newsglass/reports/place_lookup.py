"""Which place does a user mean?"""

from newsglass.errors import NotFoundError
from newsglass.places.lookup import look_up
from newsglass.store.atlas import Atlas


def meant_place(atlas: Atlas, place: str | int) -> int:
    """Its row in the gazetteer. Of several with the name, the one that the corpus names most is meant."""
    found = look_up(str(place), atlas.gazetteer)
    if not len(found):
        raise NotFoundError(f"The gazetteer has no place “{place}”. Check the spelling, or add it with `places load`.")
    return int(found[atlas.mentions_of(found).argmax()] if len(found) > 1 else found[0])
