from django.db import models

from newsglass.store.records.models.documents import Corpus, Document, Source


class PlaceCorrection(models.Model):
    """Where the analysis finds the place `wrong`, it is `right`, or no place: in a document, a source or everywhere."""

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE, null=True)
    source = models.ForeignKey(Source, models.CASCADE, null=True)
    wrong = models.BigIntegerField()
    right = models.BigIntegerField(null=True)
