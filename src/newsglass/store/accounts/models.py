"""The tables of accounts. Links and tokens are stored only as digests, so a copy of the database opens nothing."""

from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models

from newsglass.store.accounts.roles import Permission, Role


class User(AbstractUser):
    @cached_property
    def role(self) -> Role | None:
        groups = set(self.groups.values_list("name", flat=True))
        return next((role for role in reversed(Role) if role.group in groups), None)

    def can(self, permission: Permission) -> bool:
        return self.is_active and self.role is not None and permission in self.role.permissions


class SignInLink(models.Model):
    """A user's current one-time link."""

    user = models.OneToOneField(User, on_delete=models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Token(models.Model):
    """A bearer token, which has the rights of its owner."""

    user = models.ForeignKey(User, on_delete=models.CASCADE)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Attempt(models.Model):
    """A try at a password that has not proved right."""

    # A keyed digest.
    name = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)


class AuditEntry(models.Model):
    """As `audit.Change` describes it."""

    key = models.UUIDField(unique=True)
    at = models.DateTimeField(auto_now_add=True)
    who = models.CharField(max_length=150, db_index=True)
    via = models.CharField(max_length=8)
    what = models.TextField()
    corpus = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    given = models.JSONField()
    records = models.JSONField()
    outcome = models.CharField(max_length=8)
