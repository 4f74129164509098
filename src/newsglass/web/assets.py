"""Static files: our own, and the JavaScript that the plotly, django-htmx and django-ninja packages ship."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from wsgiref.types import WSGIApplication

from whitenoise import WhiteNoise


def with_static_files(application: WSGIApplication) -> WSGIApplication:
    static = WhiteNoise(application, immutable_file_test=".", allow_all_origins=False)
    for name, path in _paths().items():
        static.add_file_to_dictionary(static_url(name), str(path))
    wrapped: WSGIApplication = static
    return wrapped


@cache
def static_url(name: str) -> str:
    """The address changes with the content, so browsers may keep each file for good."""
    return f"/static/{hashlib.sha256(_paths()[name].read_bytes()).hexdigest()[:10]}/{name}"


@cache
def script_texts() -> list[str]:
    """What our scripts pass to `gettext`."""
    scripts = sorted((Path(__file__).parent / "static").glob("*.js"))
    return [text for path in scripts for text in re.findall(r'gettext\("(.*?)"\)', path.read_text(encoding="utf-8"))]


def injected_styles() -> list[bytes]:
    """The text of each <style> that Plotly adds to a page: an empty one that it fills by script, and its maps'."""
    return [b"", *re.findall(rb"\.textContent=`(\.maplibregl[^`]*)`", _paths()["plotly.min.js"].read_bytes())]


@cache
def _paths() -> dict[str, Path]:
    return {path.name: path for path in (Path(__file__).parent / "static").iterdir()} | {
        "report.css": Path(str(files("newsglass.reports.composed.output") / "report.css")),
        "plotly.min.js": Path(str(files("plotly") / "package_data" / "plotly.min.js")),
        "swagger-ui.css": Path(str(files("ninja") / "static" / "ninja" / "swagger-ui.css")),
        "swagger-ui-bundle.js": Path(str(files("ninja") / "static" / "ninja" / "swagger-ui-bundle.js")),
        "htmx.min.js": Path(str(files("django_htmx") / "static" / "django_htmx" / "htmx-2.min.js")),
    }
