from django.db import models

from newsglass.store.records.models.delivery import Channel
from newsglass.store.records.models.documents import Corpus, Document, new_token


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


class Focus(models.Model):
    """A focused crawl. Its links are in the frontier until it ends."""

    id: int
    corpus_id: int
    ontology_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    ontology = models.ForeignKey(Ontology, models.CASCADE)
    starts = models.JSONField()
    started = models.DateTimeField(auto_now_add=True)
    max_pages = models.PositiveIntegerField()
    max_seconds = models.FloatField()
    max_depth = models.PositiveSmallIntegerField()
    # How many irrelevant pages in a row it passes through.
    patience = models.PositiveSmallIntegerField()
    threshold = models.FloatField()
    channels = models.ManyToManyField(Channel, related_name="+")
    # running, paused or ended
    state = models.CharField(max_length=8, default="running")
    reason = models.TextField(blank=True)
    seconds = models.FloatField(default=0)
    outcomes = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    # Whether links were left out for being too deep, or too far from anything relevant.
    met_depth = models.BooleanField(default=False)
    met_patience = models.BooleanField(default=False)


class Find(models.Model):
    """A relevant document that a focused crawl has met."""

    id: int
    document_id: int
    focus = models.ForeignKey(Focus, models.CASCADE, db_index=False)
    document = models.ForeignKey(Document, models.CASCADE)
    relevance = models.FloatField()
    concepts = models.JSONField()
    # Whether it has been sent to the crawl's channels.
    told = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["focus", "document"], name="one_find_per_document")]
        indexes = [models.Index(fields=["focus", "-relevance"], name="best_finds")]
