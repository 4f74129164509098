from django.conf import settings
from django.db import models

from newsglass.store.records.models.documents import Corpus


class SavedSelection(models.Model):
    """A query and filters under a name. They are applied afresh each time, so later documents join."""

    id: int
    corpus_id: int
    owner_id: int | None
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    # Null for one that a command or a program saved in nobody's name.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=100)
    # As reports.stored_selections writes it.
    definition = models.JSONField()
    shared = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
