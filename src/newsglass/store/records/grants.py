"""Who may rate which criterion. Any user can be granted one, whatever their role."""

from django.db import transaction

from newsglass.errors import NotFoundError
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Permission
from newsglass.store.records import models
from newsglass.store.records.criteria import revise


def grant(criterion: int, name: str | None) -> None:
    """An expert who is only a name in a sheet needs no right."""
    if user := User.objects.filter(username=name).first():
        models.Grant.objects.get_or_create(criterion_id=criterion, user=user)


@transaction.atomic
def revoke(criterion: int, name: str) -> None:
    """Their ratings stay. With none, they leave the panel, where they would be kept from everybody's scores."""
    if not models.Grant.objects.filter(criterion_id=criterion, user__username=name).delete()[0]:
        raise NotFoundError(f"{name} has not been granted this criterion.")
    models.Expert.objects.filter(criterion_id=criterion, name=name, rating=None).delete()
    revise(criterion)


def grantees(criterion: int) -> list[str]:
    return sorted(models.Grant.objects.filter(criterion_id=criterion).values_list("user__username", flat=True))


def rated_by(user: User) -> set[int]:
    """The ids of the criteria that a user may rate."""
    criteria = models.Criterion.objects.values_list("id", flat=True)
    return set(
        criteria if user.can(Permission.RATE) else criteria.filter(grant__user=user, grant__user__is_active=True)
    )
