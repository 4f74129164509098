"""What a rule is, and how it becomes something that the detectors can run."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from newsglass.analysis.alerts.sensitivity import SENSITIVITIES
from newsglass.errors import InputError
from newsglass.reports.alerts.alert import KINDS
from newsglass.reports.alerts.watching import Watch
from newsglass.reports.filters import Filters
from newsglass.reports.saved_selections import SavedSelections, saved_scope
from newsglass.reports.scope import Scope
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.criteria import TWO_SIDED, Criterion, named, read_criteria
from newsglass.store.records.owning import Asker
from newsglass.store.snapshot import Snapshot

WHOLE_CORPUS = ("new_topic", "burst", "tone", "silent_source")
ON_A_SELECTION = ("burst", "tone")
BATCHES = {"hourly": timedelta(hours=1), "daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


@dataclass(frozen=True)
class Rule:
    id: int
    name: str
    kinds: list[str]
    saved: int | None
    saved_name: str | None
    criterion: str | None
    sensitivity: str
    # hourly, daily or weekly; None for each match at once.
    batch: str | None
    channels: list[int]
    owner: str | None
    shared: bool
    built_in: bool
    editable: bool
    paused: bool
    checked: datetime | None
    # Why the last check failed.
    problem: str


def ensure_built_in(corpus: Corpus) -> None:
    if corpus.id:
        values = {"name": "All news", "kinds": WHOLE_CORPUS, "sensitivity": "normal", "shared": True}
        models.AlertRule.objects.get_or_create(values | {"started": timezone.now()}, corpus_id=corpus.id, built_in=True)


def configure(
    rule: models.AlertRule,
    corpus: Corpus,
    kinds: Iterable[str],
    saved: str | int | None,
    criterion: str | int | None,
    sensitivity: str,
) -> None:
    """Set what a rule looks for, or raise. Nothing is saved."""
    asked = set(kinds)
    if unknown := asked - set(KINDS):
        raise InputError(f"“{min(unknown)}” is not a kind of alert. Choose from {', '.join(KINDS)}.")
    if sensitivity not in SENSITIVITIES:
        raise InputError(f"“{sensitivity}” is not a sensitivity. Choose from {', '.join(SENSITIVITIES)}.")
    if "match" in asked and not saved:
        raise InputError("An alert of each new document needs a saved selection.")
    rule.selection = SavedSelections(corpus, _owner(rule)).record(saved) if saved else None
    rule.criterion_id = named(read_criteria(corpus.id), criterion).id if criterion else None
    rule.kinds = [kind for kind in KINDS if kind in (asked or (ON_A_SELECTION if saved else WHOLE_CORPUS))]
    rule.sensitivity = sensitivity
    found = _criterion(rule, corpus)
    if found and found.scale != TWO_SIDED:
        raise InputError(f"The criterion {found.name} has no negative end. Choose a two-sided one.")
    if asked == {"tone"} and not found:
        raise InputError("An alert of tone needs a criterion. Name one, or add the criterion tone.")


def watch_of(rule: models.AlertRule, snapshot: Snapshot) -> Watch:
    """As its owner sees the corpus. A selection that is no longer shared with them raises."""
    owner, scope, selection = _owner(rule), Scope(snapshot, Filters(), _owner(rule).name), None
    if rule.selection_id:
        record = SavedSelections(snapshot.corpus, owner).record(rule.selection_id)
        check_privacy(rule)
        scope, selection = saved_scope(snapshot, record, owner.name), (record.id, record.name)
    return Watch(scope, rule.kinds, SENSITIVITIES[rule.sensitivity], selection, _criterion(rule, snapshot.corpus))


def check_privacy(rule: models.AlertRule) -> None:
    if rule.shared and rule.selection and not rule.selection.shared:
        raise InputError(f"All users would see this rule's alerts, but “{rule.selection.name}” is private.")


def described(rule: models.AlertRule, asker: Asker) -> Rule:
    return Rule(
        rule.id,
        rule.name,
        rule.kinds,
        rule.selection_id,
        rule.selection.name if rule.selection else None,
        rule.criterion.name if rule.criterion else None,
        rule.sensitivity,
        next((name for name, length in BATCHES.items() if length == rule.batch), None),
        sorted(rule.channels.values_list("id", flat=True)),
        _owner(rule).name,
        rule.shared,
        rule.built_in,
        asker.may_change(rule),
        rule.paused,
        rule.checked,
        rule.problem,
    )


def _owner(rule: models.AlertRule) -> Asker:
    return Asker(rule.owner.username if rule.owner else None)


def _criterion(rule: models.AlertRule, corpus: Corpus) -> Criterion | None:
    """The one that the rule names, or else the corpus's criterion of tone."""
    criteria = read_criteria(corpus.id)
    if rule.criterion_id:
        return criteria[rule.criterion_id]
    two_sided = (criterion for criterion in criteria.values() if criterion.scale == TWO_SIDED)
    return next((found for found in two_sided if found.ready_tone or found.name.casefold() == "tone"), None)
