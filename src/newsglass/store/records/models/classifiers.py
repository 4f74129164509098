from django.db import models

from newsglass.store.records.models.documents import Corpus


class Classifier(models.Model):
    """Training again under the same name keeps the row, and so whatever points at it."""

    id: int
    corpus_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    name = models.CharField(max_length=100)
    # In the home's models.
    file = models.CharField(max_length=64)
    # Below this confidence, a text's class is unknown.
    threshold = models.FloatField(default=0.5)
    # Whether the analysis gives every document its labels.
    applied = models.BooleanField(default=False)
    trained = models.DateTimeField()
    # The other fields of store.records.classifiers.Card.
    details = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_classifier_per_name")]
