"""From when to when do the selected documents run?"""

from datetime import date

from newsglass.reports.scope import Scope


def first_and_last(scope: Scope) -> tuple[date, date] | None:
    days = scope.snapshot.documents["day"].filter(scope.mask)
    first, last = days.min(), days.max()
    return (first, last) if isinstance(first, date) and isinstance(last, date) else None
