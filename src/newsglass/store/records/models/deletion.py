from django.db import models

from newsglass.store.records.models.documents import Corpus, Segment


class Deletion(models.Model):
    """Its segment holds the documents to delete, and is never analysed. The row goes last, when all else is done."""

    segment = models.OneToOneField(Segment, models.CASCADE, primary_key=True)
    # The id of a source that goes with them.
    source = models.BigIntegerField(null=True)


class Tombstone(models.Model):
    """The digest of an address of a deleted document, which keeps crawlers from bringing it back."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    key = models.BinaryField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "corpus"], name="one_tombstone_per_address")]
