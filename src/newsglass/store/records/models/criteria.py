from django.conf import settings
from django.db import models

from newsglass.store.records.models.documents import Corpus, Document
from newsglass.store.records.models.topics import Topic


class Criterion(models.Model):
    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    name = models.CharField(max_length=80)
    instructions = models.TextField(blank=True)
    scale = models.CharField(max_length=16)
    # What the two ends of the scale mean.
    low = models.CharField(max_length=40, blank=True)
    high = models.CharField(max_length=40, blank=True)
    # Whether the scores draw on the tone that the shipped model reads.
    ready_tone = models.BooleanField(default=False)
    # The word list: {entry: weight}.
    words = models.JSONField(default=dict)
    # The linear model, with its format's version, as analysis.criteria.learning describes it.
    model = models.JSONField(null=True)
    # New after every change to anything that scores depend on. A counter could repeat itself after a restore.
    revision = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_criterion_per_name")]


class Part(models.Model):
    """One criterion in the mix of a composite."""

    composite = models.ForeignKey(Criterion, models.CASCADE, related_name="+")
    criterion = models.ForeignKey(Criterion, models.RESTRICT, related_name="+")
    weight = models.FloatField()


class Expert(models.Model):
    """A member of a criterion's panel: a user's name, or one from a sheet."""

    id: int
    criterion = models.ForeignKey(Criterion, models.CASCADE)
    name = models.CharField(max_length=150)
    finished = models.BooleanField(default=False)
    # Joined when others' ratings were in everybody's scores already.
    late = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["criterion", "name"], name="one_expert_per_name")]


class Grant(models.Model):
    """A user's right to rate and label on one criterion."""

    criterion = models.ForeignKey(Criterion, models.CASCADE)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["criterion", "user"], name="one_grant_per_user")]


class Rating(models.Model):
    """An expert's newest row for a topic or theme counts, so deleting it undoes a change."""

    topic_id: int
    expert = models.ForeignKey(Expert, models.CASCADE)
    topic = models.ForeignKey(Topic, models.CASCADE)
    # Null for a topic that was skipped.
    value = models.FloatField(null=True)
    # Inherited from another topic, and not yet confirmed by the expert.
    provisional = models.BooleanField(default=False)
    given = models.DateTimeField(auto_now_add=True)


class Label(models.Model):
    """An expert's value for one document."""

    document_id: int
    criterion = models.ForeignKey(Criterion, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE)
    expert = models.CharField(max_length=150)
    purpose = models.CharField(max_length=16)
    # Null for a document that was skipped.
    value = models.FloatField(null=True)
    given = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["criterion", "document", "expert", "purpose"], name="one_label_per_expert")
        ]
