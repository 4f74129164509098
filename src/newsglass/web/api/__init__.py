"""The REST API: one file of routes per subject, and `root`, which joins them."""

from newsglass.web.api.root import api

__all__ = ["api"]
