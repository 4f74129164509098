"""Generated news that is the same from day to day, and events to drop into it. Days count back from today."""

import random
from datetime import UTC, datetime, timedelta

TODAY = datetime.now(UTC).date()
BEATS = {
    "council": "council mayor budget vote housing planning permit library school teacher road bridge parking tax bus",
    "trade": "market shares bank profit export price factory contract investor loan steel grain retail wage merger",
    "sport": "match goal coach league striker stadium season referee transfer cup defender penalty fans derby trophy",
    "arts": "theatre film novel gallery concert actor painter premiere orchestra ballet poet festival album stage",
}
ERUPTION = "lava ash crater evacuate villagers magma plume tremor slope geologists summit smoke flights shelter"
OUTLETS = {"North": ["council", "trade"], "South": ["council", "trade", "arts"], "Arena": ["sport"]}


def ago(days):
    return TODAY - timedelta(days=days)


def reports(days_ago, source, words, count, lead="", minute=0):
    chance = random.Random(f"{days_ago} {source} {words} {lead} {minute}")
    return [
        {
            "title": f"{lead} {' '.join(chance.sample(words.split(), 4))}".strip().capitalize(),
            "text": " ".join(chance.sample(words.split(), 9)).capitalize() + ".",
            "source": source,
            "published": f"{ago(days_ago)}T00:{minute:02}:{at % 60:02}+00:00",
            "language": "en",
        }
        for at in range(count)
    ]


def usual_day(days_ago, outlets=OUTLETS):
    return [
        row
        for source in outlets
        for beat in OUTLETS[source]
        for row in reports(days_ago, source, BEATS[beat], 12 // len(OUTLETS[source]))
    ]


def quiet_weeks():
    return [row for days_ago in range(21, 0, -1) for row in usual_day(days_ago)]


def eruption(days_ago, each=6, minute=1):
    """South has it first."""
    return [
        row
        for later, source in enumerate(["South", "North"])
        for row in reports(days_ago, source, ERUPTION, each, "volcano <i>", minute + later)
    ]
