from django.conf import settings
from django.db import models

from newsglass.store.records.models.delivery import Channel
from newsglass.store.records.models.documents import Corpus, Document
from newsglass.store.records.models.selections import SavedSelection


class Clip(models.Model):
    """What one user has made of a document."""

    document_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE)
    starred = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # When it was picked for the digest.
    picked = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "document"], name="one_clip_per_document")]


class Exclusion(models.Model):
    """A document that passes a saved selection's filters, but is irrelevant to it."""

    selection = models.ForeignKey(SavedSelection, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["selection", "document"], name="one_exclusion_per_document")]


class Report(models.Model):
    id: int
    corpus_id: int
    owner_id: int | None
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=100)
    shared = models.BooleanField(default=False)
    # A saved selection's id. Not a foreign key: once that is deleted, the report must not widen to all documents.
    selection = models.BigIntegerField(null=True)
    # How many of the latest days it covers; 0 for all.
    days = models.PositiveIntegerField(default=7)
    sections = models.JSONField(default=list)
    # When and in which formats it is sent.
    sending = models.JSONField(null=True)
    channels = models.ManyToManyField(Channel, related_name="+")
    last_sent = models.DateTimeField(null=True)
