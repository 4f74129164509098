from django.db import models

from newsglass.store.records.models.documents import Corpus


class Entity(models.Model):
    """One name in all its cases. It is an entity of its own until the linker or a user points it at another.

    Rows go only with deleted documents, so an id that was handed out leads to the entity that has the name now.
    """

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    key = models.TextField()
    # Names that the linker may join share this.
    family = models.TextField()
    name = models.TextField()
    # The evidence for this spelling of `name`; one with more replaces it.
    support = models.PositiveIntegerField()
    linked_to = models.BigIntegerField(null=True)

    # What users decided. The linker never writes these, and its link is ignored once `corrected` is set, to the
    # number of the corpus's latest correction that touched the row.
    corrected = models.BigIntegerField(null=True)
    merged_into = models.BigIntegerField(null=True)
    custom_name = models.CharField(max_length=200, db_default="")
    hidden = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_entity_per_key")]
        indexes = [
            models.Index(fields=["corpus", "family"], name="entity_families"),
            models.Index(
                fields=["corpus", "corrected"], name="corrected_entities", condition=models.Q(corrected__isnull=False)
            ),
            models.Index(
                fields=["corpus", "linked_to"], name="linked_entities", condition=models.Q(linked_to__isnull=False)
            ),
        ]
