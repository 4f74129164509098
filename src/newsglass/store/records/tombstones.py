"""The addresses of deleted documents, as digests."""

from collections.abc import Iterable, Sequence

from django.db import connection

from newsglass.store.records.models import Tombstone

_BATCH = 500
# Plain SQL, because it is asked for every crawled article.
_BURIED = 'SELECT "key" FROM records_tombstone WHERE corpus_id = %s AND "key" IN ({})'


def bury(corpus: int, keys: Iterable[bytes]) -> None:
    Tombstone.objects.bulk_create([Tombstone(corpus_id=corpus, key=key) for key in keys], ignore_conflicts=True)


def buried(corpus: int, keys: Sequence[bytes]) -> set[bytes]:
    found: set[bytes] = set()
    with connection.cursor() as cursor:
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            cursor.execute(_BURIED.format(", ".join(["%s"] * len(batch))), [corpus, *batch])
            found |= {bytes(key) for (key,) in cursor.fetchall()}
    return found


def forget_tombstones(corpus: int) -> int:
    return Tombstone.objects.filter(corpus_id=corpus).delete()[0]
