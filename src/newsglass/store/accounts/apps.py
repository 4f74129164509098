"""The Django app that holds the accounts."""

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "newsglass.store.accounts"
    label = "accounts"
    default_auto_field = "django.db.models.BigAutoField"
