"""A short series as a picture the size of a word."""

from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString

_WIDTH, _HEIGHT, _MARGIN = 96, 28, 3


def sparkline(values: Sequence[float | None]) -> SafeString:
    """From zero up, with the last value marked. The line passes over unknown values."""
    known = [(at, value) for at, value in enumerate(values) if value is not None]
    across, up = (_WIDTH - 2 * _MARGIN) / (len(values) - 1), (_HEIGHT - 2 * _MARGIN) / (max(v for _, v in known) or 1)
    points = [(f"{_MARGIN + at * across:.1f}", f"{_HEIGHT - _MARGIN - value * up:.1f}") for at, value in known]
    return format_html(
        '<svg class="sparkline" viewBox="0 0 {} {}" aria-hidden="true">'
        '<polyline points="{}"/><circle cx="{}" cy="{}" r="2.4"/></svg>',
        _WIDTH,
        _HEIGHT,
        " ".join(map(",".join, points)),
        *points[-1],
    )
