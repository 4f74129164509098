"""The WSGI application, and the Django settings that only the web app needs."""

import gc
import hashlib
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core import checks
from django.core.handlers.wsgi import WSGIHandler
from django.http.request import split_domain_port
from django.template.loader import get_template
from django.urls import reverse

from newsglass.errors import NewsglassError
from newsglass.jobs.logs import log_to_stderr
from newsglass.store.database import forbid_blocking_in_event_loops
from newsglass.store.home import opened_home
from newsglass.web.assets import with_static_files
from newsglass.web.gateway import with_gateway

if TYPE_CHECKING:
    from newsglass.workspace import Workspace

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Too short for the browsers' preload lists, from which a name is hard to take off again.
_HTTPS_ONLY_SECONDS = 30 * 86_400
_VALIDATORS = ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")

_SETTINGS: dict[str, Any] = {
    "ROOT_URLCONF": "newsglass.web.urls",
    "MIDDLEWARE": [
        "newsglass.web.monitoring.measure",
        "newsglass.web.turns.take_turns",
        "django.middleware.security.SecurityMiddleware",
        "newsglass.web.protection.protect",
        "newsglass.web.language.localise",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "newsglass.web.auditing.audit",
        # Before the CSRF check, which would unpack a stranger's upload to look for its token.
        "newsglass.web.access.AccessMiddleware",
        "newsglass.web.bodies.BodyMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
        "newsglass.web.problems.ProblemMiddleware",
        "newsglass.web.caching.CacheMiddleware",
    ],
    "SESSION_ENGINE": "newsglass.store.accounts.sessions",
    "TEMPLATES": [
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [Path(__file__).parent / "templates"],
            "OPTIONS": {
                "builtins": [
                    "django.templatetags.i18n",
                    "django.templatetags.l10n",
                    "newsglass.web.chart_sections",
                    "newsglass.web.clipping",
                    "newsglass.web.formatting",
                    "newsglass.web.layout",
                ],
                "context_processors": ["django.template.context_processors.request", "newsglass.web.layout.layout"],
            },
        }
    ],
    "LANGUAGE_COOKIE_NAME": "newsglass_language",
    "LANGUAGE_COOKIE_AGE": 400 * 86_400,
    "LANGUAGE_COOKIE_HTTPONLY": True,
    "LANGUAGE_COOKIE_SAMESITE": "Lax",
    "LOGIN_URL": "sign-in",
    "CSRF_FAILURE_VIEW": "newsglass.web.problems.stale_form",
    "CSRF_COOKIE_HTTPONLY": True,
    "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
    "SECURE_HSTS_PRELOAD": True,
    "SECURE_REDIRECT_EXEMPT": ["^healthz$"],
    "AUTH_PASSWORD_VALIDATORS": [
        {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in _VALIDATORS
    ],
}


def create_application(workspace: "Workspace", hosts: Sequence[str] = ()) -> WSGIApplication:
    """The app for an open home. It answers to loopback names, to `hosts` and to the setting `allowed_hosts`."""
    named, public = workspace.settings.allowed_hosts, urlsplit(workspace.settings.public_url)
    behind_tls = public.scheme == "https"
    # Browsers share cookies between ports, so two homes on one machine would sign each other out.
    suffix = hashlib.sha256(f"cookie {settings.SECRET_KEY}".encode()).hexdigest()[:8]
    of_this_home = {
        "WORKSPACE": workspace,
        "ALLOWED_HOSTS": [*_LOOPBACK, *hosts, *named, split_domain_port(public.netloc)[0]],
        "CSRF_TRUSTED_ORIGINS": [f"https://{name}" for name in named],
        # The ceiling. `bodies` and the API's tokens hold most addresses to far less.
        "DATA_UPLOAD_MAX_MEMORY_SIZE": max(workspace.settings.max_request_bytes, 2**22),
        "SESSION_COOKIE_NAME": f"newsglass_{suffix}",
        "SESSION_COOKIE_SECURE": behind_tls,
        "CSRF_COOKIE_SECURE": behind_tls,
        "SECURE_SSL_REDIRECT": behind_tls,
        "SECURE_SSL_HOST": public.netloc,
        "SECURE_HSTS_SECONDS": _HTTPS_ONLY_SECONDS if behind_tls else 0,
    }
    for name, value in (_SETTINGS | of_this_home).items():
        setattr(settings, name, value)
    return with_gateway(with_static_files(WSGIHandler()), workspace.settings)


def ready_application(workspace: "Workspace", hosts: Sequence[str] = ()) -> WSGIApplication:
    """The app for a process that does nothing but serve it."""
    forbid_blocking_in_event_loops()
    log_to_stderr(workspace.settings)
    quieten()
    application = create_application(workspace, hosts)
    # The pages say what is wrong, for example that the search server is down.
    with suppress(NewsglassError):
        _warm_up(workspace)
    _prepare_ahead()
    return application


def quieten() -> None:
    """The terminal hears of faults, but not of a request that waited for a thread or was refused with a reason."""
    for name in ("waitress.queue", "django"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger("django.security.DisallowedHost").disabled = True


def deployment_problems(workspace: "Workspace") -> list[str]:
    """What Django's `check --deploy` says of the app as it would be served."""
    forbid_blocking_in_event_loops()
    create_application(workspace)
    found = [f"{problem.id}: {problem.msg}" for problem in checks.run_checks(include_deployment_checks=True)]
    if not workspace.settings.public_url.startswith("https:"):
        found.append("Put Newsglass behind a proxy with TLS, and set public_url to its https address.")
    return found


def _warm_up(workspace: "Workspace") -> None:
    """Load now what the first pages would otherwise wait for: views, templates, columns, the index and the lexicon."""
    for name in ("base", "overview", "search"):
        get_template(f"{name}.html")
    reverse("overview")
    # The code stays for good, so the collector need not look through it whenever a state is replaced.
    gc.freeze()
    everything = workspace.select()
    everything.topics()
    everything.entities("PER", limit=1)
    for hit in everything.hits(limit=1):
        workspace.similar(hit.id)
        workspace.select(" ".join(re.findall(r"\w+", hit.title[:80]))).hits(limit=1)


def _prepare_ahead() -> None:
    from newsglass.web.preparing import Preparer

    Preparer(opened_home()).start()
