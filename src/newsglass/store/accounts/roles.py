"""The four roles and what each may do.

A user's role is a Django group. What a role permits is code, so a new permission needs no migration.
"""

from enum import StrEnum


class Role(StrEnum):
    """Each role includes the ones before it."""

    VIEWER = "viewer"
    ANALYST = "analyst"
    DEVELOPER = "developer"
    ADMINISTRATOR = "administrator"

    @property
    def group(self) -> str:
        return self.value.capitalize()

    @property
    def permissions(self) -> frozenset["Permission"]:
        roles = list(Role)
        return frozenset(permission for role in roles[: roles.index(self) + 1] for permission in _ADDS[role])


class Permission(StrEnum):
    OWN_ACCOUNT = "own_account"
    READ = "read"
    SAVE_SELECTIONS = "save_selections"
    CLIP = "clip"
    COMPOSE_REPORTS = "compose_reports"
    EXPORT = "export"
    MODELS = "models"
    RENAME_TOPICS = "rename_topics"
    ENTITIES = "entities"
    CORRECT_PLACES = "correct_places"
    EDIT_ONTOLOGIES = "edit_ontologies"
    ONTOLOGIES = "ontologies"
    EDIT_CRITERIA = "edit_criteria"
    # On every criterion. Other users are granted it for one at a time.
    RATE = "rate"
    DELETE_CRITERIA = "delete_criteria"
    CLASSIFIERS = "classifiers"
    IMPORT = "import"
    MANAGE_SOURCES = "manage_sources"
    RUN_JOBS = "run_jobs"
    ALERTS = "alerts"
    MANAGE_CHANNELS = "manage_channels"
    ASK_POLICY = "ask_policy"
    MANAGE_POLICY = "manage_policy"
    DELETE = "delete"
    MANAGE_USERS = "manage_users"

    @property
    def least_role(self) -> Role:
        return next(role for role in Role if self in role.permissions)


# The filters that not every role may use: in an address, the API, a saved selection or a report.
GUARDED_FILTERS = {"entity": Permission.ENTITIES, "ontology": Permission.ONTOLOGIES, "concept": Permission.ONTOLOGIES}

_ADDS = {
    Role.VIEWER: (
        Permission.OWN_ACCOUNT,
        Permission.SAVE_SELECTIONS,
        Permission.CLIP,
        Permission.READ,
    ),
    Role.ANALYST: (
        Permission.EXPORT,
        Permission.RENAME_TOPICS,
        Permission.COMPOSE_REPORTS,
        Permission.ENTITIES,
        Permission.CORRECT_PLACES,
        Permission.EDIT_ONTOLOGIES,
        Permission.ONTOLOGIES,
        Permission.EDIT_CRITERIA,
        Permission.ALERTS,
    ),
    Role.DEVELOPER: (
        Permission.CLASSIFIERS,
        Permission.IMPORT,
        Permission.MANAGE_SOURCES,
        Permission.MODELS,
        Permission.RUN_JOBS,
        Permission.ASK_POLICY,
    ),
    Role.ADMINISTRATOR: (
        Permission.MANAGE_USERS,
        Permission.MANAGE_CHANNELS,
        Permission.MANAGE_POLICY,
        Permission.DELETE_CRITERIA,
        Permission.DELETE,
        Permission.RATE,
    ),
}
