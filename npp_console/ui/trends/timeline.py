"""The stretch of time that every chart shows, with the crosshair and the cursors on it."""

from dataclasses import dataclass, field

from npp_console.ui.trends.scales import TimeAxis

SPANS = {"2 min": 120, "5 min": 300, "10 min": 600, "30 min": 1800, "1 h": 3600, "4 h": 14400}
DEFAULT_SPAN = SPANS["10 min"]
_LEAST_SPAN = 20.0
_ROOM_AHEAD = 0.03


@dataclass
class Timeline:
    span: float | None = DEFAULT_SPAN
    """Seconds across a chart; None for the whole run so far."""
    held_end: float | None = None
    """Where the user has dragged the charts to; None while they follow the clock."""
    crosshair: float | None = None
    cursors: list[float] = field(default_factory=list)

    def axis(self, now: float) -> TimeAxis:
        span = self.span or max(now / (1 - _ROOM_AHEAD), SPANS["2 min"])
        end = max(now + _ROOM_AHEAD * span, span)
        if self.held_end is not None:
            end = min(end, max(self.held_end, span))
        return TimeAxis(end - span, end)

    def cursors_until(self, now: float) -> list[float]:
        """After a seek backwards a cursor may lie in the future, where nothing may be read."""
        return [cursor for cursor in self.cursors if cursor <= now]

    def read_at(self, now: float) -> float:
        """The time whose values the legends show."""
        if self.crosshair is not None:
            return min(self.crosshair, now)
        return max(self.cursors_until(now), default=now)

    def pan(self, seconds: float, now: float) -> None:
        self._hold(self.axis(now).end + seconds, now)

    def zoom(self, factor: float, around: float | None, now: float) -> None:
        """Zoom about a time, or about the clock."""
        before = self.axis(now)
        longest = max(2 * now, SPANS["30 min"])
        self.span = min(max(before.span * factor, _LEAST_SPAN), longest)
        if around is not None and around < now:
            self._hold(around + (1 - before.share(around)) * self.span, now)

    def place_cursor(self, seconds: float) -> None:
        """The first two place a cursor each; later ones move the nearer cursor."""
        if len(self.cursors) == 2:
            self.cursors.remove(min(self.cursors, key=lambda cursor: abs(cursor - seconds)))
        self.cursors = sorted([*self.cursors, seconds])

    def _hold(self, end: float, now: float) -> None:
        self.held_end = None
        latest = self.axis(now)
        if end < latest.end:
            self.held_end = max(end, latest.span)
