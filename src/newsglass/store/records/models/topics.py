from django.db import models

from newsglass.store.records.models.documents import Corpus


class Topic(models.Model):
    """The lasting identity of a topic or theme, which successive models share while they find the same subject."""

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    custom_name = models.CharField(max_length=200, blank=True)
    # The ids of the topics that stood for it when it last went out of use.
    heirs = models.JSONField(default=list)


class TopicModel(models.Model):
    """One training of one language. Each language has one in use, and any number of finer ones."""

    id: int
    corpus_id: int
    previous_id: int | None
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    language = models.CharField(max_length=8)
    file = models.CharField(max_length=80)
    documents = models.PositiveIntegerField()
    requested_topics = models.PositiveIntegerField(null=True)
    seed = models.PositiveBigIntegerField()
    # A digest of what it was trained on; training on the same again would give the same model.
    inputs = models.CharField(max_length=64)
    # In the model's own order: [{id, parent, name, words, weights}], where id and parent are those of Topic rows.
    # A retrained topic also has its `origin`, and the ids of its `sources`.
    topics = models.JSONField()
    themes = models.JSONField()
    trained = models.DateTimeField(auto_now_add=True)
    # The highest id among the documents that it could have been trained on.
    newest = models.PositiveBigIntegerField(default=0)
    # Why it was trained, and a token shared by the models that were trained in the same analysis.
    cause = models.CharField(max_length=16, default="first")
    batch = models.CharField(max_length=32, blank=True)
    # The model that was in use then, and how this one compared with it, as records.history describes.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    comparison = models.JSONField(null=True)
    in_use = models.BooleanField(default=False)
    was_used = models.BooleanField(default=False)


class Refinement(models.Model):
    """What makes a model a finer one: it has topics for a selection of documents alone."""

    model = models.OneToOneField(TopicModel, models.CASCADE, primary_key=True)
    name = models.CharField(max_length=200)
    # The filters, as reports.stored_selections writes them.
    selection = models.JSONField()
    # A bit for each document id up to `considered`: whether it passed the filters when it arrived.
    members = models.BinaryField()
    considered = models.PositiveBigIntegerField()
    # Why the filters can no longer be applied.
    problem = models.TextField(blank=True)
