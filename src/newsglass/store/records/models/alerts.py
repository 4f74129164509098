from django.conf import settings
from django.db import models

from newsglass.store.records.models.criteria import Criterion
from newsglass.store.records.models.delivery import Channel
from newsglass.store.records.models.documents import Corpus, Document
from newsglass.store.records.models.selections import SavedSelection


class AlertRule(models.Model):
    id: int
    owner_id: int | None
    selection_id: int | None
    criterion_id: int | None
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=100)
    shared = models.BooleanField(default=False)
    # Every corpus has one such, on all its documents.
    built_in = models.BooleanField(default=False)
    kinds = models.JSONField()
    selection = models.ForeignKey(SavedSelection, models.RESTRICT, null=True)
    criterion = models.ForeignKey(Criterion, models.SET_NULL, null=True)
    sensitivity = models.CharField(max_length=8)
    # The least time between two alerts of matches. Null sends each at once.
    batch = models.DurationField(null=True)
    channels = models.ManyToManyField(Channel, related_name="+")
    paused = models.BooleanField(default=False)
    # When it was made or resumed. Documents that were there before are not new to it.
    started = models.DateTimeField()
    checked = models.DateTimeField(null=True)
    last_batch = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus"], condition=models.Q(built_in=True), name="one_built_in_rule")
        ]


class Alert(models.Model):
    id: int
    rule = models.ForeignKey(AlertRule, models.CASCADE)
    kind = models.CharField(max_length=16)
    day = models.DateField(db_index=True)
    # The other fields of reports.alerts.alert.Alert.
    content = models.JSONField()
    # An analysis.alerts.events.Trace, by which the event is known when it goes on, and its last day.
    trace = models.JSONField()
    last_day = models.IntegerField(db_index=True)
    dismissed = models.BooleanField(default=False)
    raised = models.DateTimeField()


class Match(models.Model):
    """A rule has seen this document in its selection, so no later change to the document is news."""

    document_id: int
    rule = models.ForeignKey(AlertRule, models.CASCADE, db_index=False)
    document = models.ForeignKey(Document, models.CASCADE)
    told = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rule", "document"], name="one_match_per_document")]
        indexes = [models.Index(fields=["rule"], condition=models.Q(told=False), name="match_untold")]
