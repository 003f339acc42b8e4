"""How long until a reading reaches a trip setpoint, and which setpoint tripped the reactor."""

from dataclasses import dataclass

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.setpoints import Setpoint

HORIZON = 1800.0

# The shortest of these windows that shows a trend is used, so noise only lengthens the look back.
_WINDOW_SECONDS = (15, 60, 180, 600)
_FEWEST_SAMPLES = 6
# A slope counts when it is this many standard errors from level.
_CERTAINTY = 6.0
# A trend is over if the newest samples lie this many standard deviations behind it.
_LAGGING = 3.0
# At a trip, a setpoint is taken for the cause if no more than this share of its margin was left.
_NEAR_SHARE = 0.2


@dataclass(frozen=True)
class TripForecast:
    seconds: float
    name: str
    tag: str

    @property
    def text(self) -> str:
        """No more exact than a straight line deserves."""
        seconds = self.seconds
        left = f"{max(5, 5 * round(seconds / 5))} s" if seconds < 90 else f"{seconds / 60:.0f} min"
        return f"Trip in about {left}: {self.name}"


def margins(setpoint: Setpoint, values: Floats) -> Floats:
    """Positive on the safe side."""
    return setpoint.value - values if setpoint.direction == "high" else values - setpoint.value


def seconds_left(margin: Floats, step: float) -> float | None:
    """From a margin's history up to now: when its present trend uses it up, if it has one."""
    for window in _WINDOW_SECONDS:
        recent = margin[-max(round(window / step), _FEWEST_SAMPLES) :].astype(float)
        ages = np.arange(1 - len(recent), 1)[~np.isnan(recent)]
        if len(ages) < _FEWEST_SAMPLES or ages[-1] < -1:
            return None
        recent = recent[~np.isnan(recent)]
        centred = ages - ages.mean()
        spread = centred @ centred
        slope = centred @ recent / spread
        now = recent.mean() - slope * ages.mean()
        residuals = recent - (now + slope * ages)
        scatter = np.sqrt(residuals @ residuals / (len(ages) - 2))
        if scatter == 0 == slope or slope > _CERTAINTY * scatter / np.sqrt(spread):
            return None
        if -slope > _CERTAINTY * scatter / np.sqrt(spread):
            newest = residuals[-max(len(ages) // 4, 1) :]
            levelled_off = newest.mean() * np.sqrt(len(newest)) > _LAGGING * scatter
            seconds = max(float(now / -slope * step), 0.0)
            return None if levelled_off or seconds > HORIZON else seconds
    return None


def share_left(margin: Floats) -> float | None:
    """From a margin's history up to a trip: how much of it was left, if that was little."""
    known = margin[~np.isnan(margin)]
    if len(known) < 2 or (usual := float(np.median(known[:_FEWEST_SAMPLES]))) <= 0:
        return None
    # The last sample before the trip may be some way off, so its trend is carried one step on.
    before = known[-3:-1]
    share = min(known[-1], before[-1], 2 * before[-1] - before[0]) / usual
    return float(share) if share < _NEAR_SHARE else None
