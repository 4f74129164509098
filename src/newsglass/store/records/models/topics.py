from django.db import models

from newsglass.store.records.models.documents import Corpus


class Topic(models.Model):
    """The lasting identity of a topic or theme, which successive models share while they find the same subject."""

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    custom_name = models.CharField(max_length=200, blank=True)


class TopicModel(models.Model):
    """One training of one language. The newest of each language is in use."""

    id: int
    corpus_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    language = models.CharField(max_length=8)
    file = models.CharField(max_length=80)
    documents = models.PositiveIntegerField()
    requested_topics = models.PositiveIntegerField(null=True)
    seed = models.PositiveBigIntegerField()
    # A digest of what it was trained on; training on the same again would give the same model.
    inputs = models.CharField(max_length=64)
    # In the model's own order: [{id, parent, name, words, weights}], where id and parent are those of Topic rows.
    topics = models.JSONField()
    themes = models.JSONField()
    trained = models.DateTimeField(auto_now_add=True)
