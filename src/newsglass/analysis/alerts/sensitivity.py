"""How much it takes to raise an alert."""

from dataclasses import dataclass

_DAYS_A_MONTH = 30.4


@dataclass(frozen=True)
class Sensitivity:
    # What one rule may raise in a month, where nothing happens.
    false_alarms: float
    # Some name or word is truly in the news every day. One that nobody chose to watch must take this much of it.
    least_share: float
    words: str

    @property
    def daily_chance(self) -> float:
        return self.false_alarms / _DAYS_A_MONTH


SENSITIVITIES = {
    "low": Sensitivity(0.25, 0.15, "about one false alarm in four months"),
    "normal": Sensitivity(1, 0.06, "at most one false alarm a month"),
    "high": Sensitivity(4, 0.03, "at most four false alarms a month"),
}
