from django.db import models

from newsglass.store.records.models.classifiers import Classifier
from newsglass.store.records.models.documents import Corpus, new_token


class Policy(models.Model):
    """Who may open which pages. A corpus has one at most."""

    id: int
    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    classifier_id: int | None
    classifier = models.ForeignKey(Classifier, models.RESTRICT, null=True, related_name="+")
    # Replaced by every edit, which is how other processes notice one.
    revision = models.CharField(max_length=32, default=new_token)


class PolicyGroup(models.Model):
    id: int
    policy = models.ForeignKey(Policy, models.CASCADE)
    name = models.CharField(max_length=100)
    # User names and networks.
    members = models.JSONField(default=list)
    # Class → action, and case → action.
    classes = models.JSONField(default=dict)
    defaults = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["policy", "name"], name="one_policy_group_per_name")]


class ListedAddress(models.Model):
    group = models.ForeignKey(PolicyGroup, models.CASCADE, db_index=False)
    entry = models.TextField()
    action = models.CharField(max_length=8)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "entry"], name="one_action_per_listed_address")]


class LoggedDecision(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    at = models.DateTimeField(db_index=True)
    action = models.CharField(max_length=8)
    basis = models.CharField(max_length=16)
    reason = models.TextField()
    url = models.TextField()
    method = models.TextField()
    group = models.TextField()
    user = models.TextField(null=True)
    client = models.TextField(null=True)
    label = models.TextField(null=True)
    confidence = models.FloatField(null=True)
    judged = models.CharField(max_length=8, null=True)
    cached = models.BooleanField()
