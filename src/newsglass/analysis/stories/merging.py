"""Average-link clustering along given links, around groups that are settled already."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.stories.likeness import Scene, compare
from newsglass.analysis.stories.vectors import Floats, Ints, Vectors
from newsglass.analysis.stories.window import NEW
from newsglass.compiling import kernel

# Two groups are compared through this many documents of each, so a merge costs the same however large they are.
_SAMPLE = 6
# A late document may be a follow-up, but two waves of coverage far apart are mostly two events of one kind.
_A_WAVE = 3
_WAVE_DAYS = 7
_WAVES_APART = 0.1


class Groups(NamedTuple):
    """A forest over a window's documents. All but `parents` hold for roots only."""

    parents: Ints
    sizes: Ints
    samples: Ints
    ids: NDArray[np.int64]
    """The id that a group has from earlier, or NEW. Two that have one never merge, so no id ever changes."""


def groups_of(ids: NDArray[np.int64]) -> Groups:
    """Documents with the same id start as one group, and new ones alone."""
    rows = np.arange(len(ids), dtype=np.int32)
    keys = np.where(ids == NEW, -1 - rows, ids)
    order = np.argsort(keys, kind="stable").astype(np.int32)
    _, firsts, group, sizes = np.unique(keys[order], return_index=True, return_inverse=True, return_counts=True)
    parents, roots = np.empty_like(rows), order[firsts]
    parents[order] = roots[group]
    groups = Groups(parents, np.ones_like(rows), np.zeros((len(ids), _SAMPLE), np.int32), ids.copy())
    groups.sizes[roots] = sizes
    spread = np.arange(_SAMPLE) * np.maximum(sizes, _SAMPLE)[:, None] // _SAMPLE
    groups.samples[roots] = order[firsts[:, None] + np.minimum(spread, sizes[:, None] - 1)]
    return groups


def roots_of(groups: Groups) -> Ints:
    roots = groups.parents.copy()
    while (roots != (higher := roots[roots])).any():
        roots = higher
    return roots


@kernel()
def merge(vectors: Vectors, scene: Scene, groups: Groups, pairs: Ints, likeness: Floats, least: float) -> None:
    """Join the groups at the ends of each link that is at least this strong, if they are as alike on average.

    Otherwise the link is given that average, and so waits for a lower bar. With a bar of zero nothing is compared.
    """
    parents, sizes, samples, ids = groups
    found, mixed = np.zeros((_SAMPLE, 2), np.float32), np.zeros(_SAMPLE, np.int32)
    # The last group that each was compared with in vain: two large ones have many links between them.
    refused, refused_size, refused_at = np.full(len(ids), -1, np.int32), np.zeros_like(sizes), np.zeros(len(ids))
    for link in range(len(pairs)):
        if likeness[link] < least:
            continue
        large, small = pairs[link, 0], pairs[link, 1]
        while parents[large] != large:
            large = parents[large]
        while parents[small] != small:
            small = parents[small]
        if large == small or (ids[large] != NEW and ids[small] != NEW):
            likeness[link] = -1
            continue
        if sizes[large] < sizes[small]:
            large, small = small, large
        size, in_large, in_small = sizes[large] + sizes[small], min(sizes[large], _SAMPLE), min(sizes[small], _SAMPLE)
        if least > 0 and size > 2:
            if refused[small] != large or refused_size[small] != size:
                total = days = 0.0
                for one in samples[small, :in_small]:
                    compare(vectors, scene, np.int64(one), samples[large, :in_large], found)
                    for other in range(in_large):
                        total += found[other, 0]
                        days += abs(scene.days[one] - scene.days[samples[large, other]])
                if in_small >= _A_WAVE and not np.isnan(days):
                    total /= 1 + _WAVES_APART * np.log1p(days / (in_large * in_small) / _WAVE_DAYS)
                refused[small], refused_size[small], refused_at[small] = large, size, total / (in_large * in_small)
            if refused_at[small] < least:
                likeness[link] = refused_at[small]
                continue
        # Each is sampled by its size. The rounding varies, so that a group which grows by ones renews its sample.
        kept = min(size, _SAMPLE)
        taken = (kept * sizes[small] + np.int64(link + size) * 7919 % size) // size
        for at in range(kept):
            mixed[at] = samples[small, at] if at < taken else samples[large, (at + size) % in_large]
        for at in range(kept):
            samples[large, at] = mixed[at]
        parents[small], sizes[large], ids[large] = large, size, max(ids[large], ids[small])
