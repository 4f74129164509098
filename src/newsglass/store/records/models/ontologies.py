from django.db import models

from newsglass.store.records.models.documents import Corpus, new_token


class Ontology(models.Model):
    id: int
    corpus_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    name = models.TextField()
    # JSON compressed with zlib, and a token that changes with it.
    concepts = models.BinaryField()
    token = models.CharField(max_length=8, default=new_token)
    size = models.PositiveIntegerField()
    # Users' adjustments, by IRI: see `ontology.interest`.
    weights = models.JSONField(default=dict)
    switched_off = models.JSONField(default=list)
    additions = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_ontology_per_name")]
