"""How long the decisions of access policies are kept."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from newsglass.settings import Settings
from newsglass.store.records.models import LoggedDecision


def forget_old_decisions(settings: Settings) -> None:
    """The limit on rows is for the whole home."""
    rows = LoggedDecision.objects.all()
    if newest := rows.aggregate(id=Max("id"))["id"]:
        expired = rows.filter(at__lt=timezone.now() - timedelta(days=settings.policy_log_days))
        for old in (expired, rows.filter(id__lte=newest - settings.policy_log_rows)):
            # Deleting nothing would still wait for the lock on writing.
            if old.exists():
                old.delete()
