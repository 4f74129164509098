"""Which stories in other languages report the same event?"""

import numpy as np
import polars as pl

from newsglass.analysis.embeddings.vectors import Floats
from newsglass.reports.stories import COLUMNS, stories
from newsglass.store.columns.embeddings import cosines, has_embeddings, mean_embedding
from newsglass.store.snapshot import Mask, Snapshot

_NEAR_DAYS = 3
LEAST_SIMILARITY = 0.6
_CANDIDATES = 3


def counterparts(snapshot: Snapshot, story: int) -> pl.DataFrame:
    """At most one in each language, best first: it and this story are each other's closest around those days."""
    if not has_embeddings(snapshot.manifest) or not (found := linked(snapshot, story)):
        return COLUMNS.to_frame().with_columns(similarity=pl.lit(None, pl.Float64))
    table = stories(snapshot, snapshot.stories["story"].is_in(list(found)).to_numpy(), None, 0, "largest", 1)
    similarity = pl.col("id").replace_strict(found, return_dtype=pl.Float64).round(4)
    return table.with_columns(similarity=similarity).sort("similarity", "id", descending=[True, False])


def linked(snapshot: Snapshot, story: int, least: float = LEAST_SIMILARITY) -> dict[int, float]:
    """The ids of those stories, with the cosine of each to this one."""
    own = (snapshot.stories["story"] == story).to_numpy()
    languages, days = snapshot.documents["language"], snapshot.documents["day"].to_physical()
    dated = days.filter(own).drop_nulls().sort()
    near = days.is_between(dated[0] - _NEAR_DAYS, dated[-1] + _NEAR_DAYS).fill_null(True) if len(dated) else True
    spoken, vector = languages.filter(own).drop_nulls().unique(), mean_embedding(snapshot.manifest, own)
    rivals, found = (languages.is_in(spoken.implode()).fill_null(False) & near).to_numpy(), {}
    for language in snapshot.languages.keys() - set(spoken) if len(spoken) else ():
        among = (languages.eq_missing(language) & near).to_numpy()
        if (best := _closest(snapshot, among, vector)) and best[1] >= least:
            other, similarity, its_vector = best
            if (back := _closest(snapshot, rivals, its_vector)) and back[0] == story:
                found[other] = similarity
    return found


def _closest(snapshot: Snapshot, among: Mask, vector: Floats) -> tuple[int, float, Floats] | None:
    """Of the stories of the closest documents, the one that is closest as a whole, with its cosine and its mean."""
    ids = snapshot.stories["story"].to_numpy()
    nearest = np.unique(ids[among][np.argsort(-cosines(snapshot.manifest, among, vector))[:_CANDIDATES]])
    means = {story: mean_embedding(snapshot.manifest, ids == story) for story in nearest.tolist()}
    found = [(story, float(mean @ vector), mean) for story, mean in means.items()]
    return max(found, key=lambda candidate: candidate[1], default=None)
