"""A reading as the mimic shows it: one value for a set of channels, with its quality."""

import math
from dataclasses import dataclass
from statistics import median_low

from npp_console.guidance.results import standing
from npp_console.plant.definition import Sensor
from npp_console.ui.guidance.sight import Sight

# An alarm that reads more sensors than this is about the plant, not about one of its readings.
_MOST_TAGS_OF_A_READING = 3


@dataclass(frozen=True)
class Gauge:
    sensor: Sensor
    value: float
    flagged: tuple[str, ...]
    """Those of its channels that are flagged."""
    trusted: bool
    """The value comes from a channel that is neither flagged nor missing."""
    priority: int | None
    """Of the most urgent alarm that stands on it."""

    @property
    def share(self) -> float:
        return (self.value - self.sensor.low) / (self.sensor.high - self.sensor.low)


class Gauges:
    def __init__(self, sight: Sight, readings: list[float]) -> None:
        handbook, plant = sight.handbook, sight.handbook.plant
        self._sensors = plant.sensor_by_tag
        self._readings = dict(zip(plant.tags, readings, strict=False))
        flagged = handbook.flagged_among(plant.tags, sight.results, sight.step)
        self._flagged = set(flagged if sight.advised else ())
        self._priorities: dict[str, int] = {}
        for index in standing(sight.results.alarms[sight.step]).nonzero()[0]:
            alarm = handbook.alarms[index]
            tags = handbook.checks[alarm.when].tags
            for tag in tags if len(tags) <= _MOST_TAGS_OF_A_READING else ():
                self._priorities[tag] = min(
                    alarm.priority, self._priorities.get(tag, alarm.priority)
                )

    def of_channels(self, tags: tuple[str, ...]) -> Gauge:
        """The middle of the sound channels or, if there is none, of the others."""
        read = [tag for tag in tags if math.isfinite(self._readings[tag])]
        sound = [tag for tag in read if tag not in self._flagged]
        value = median_low(self._readings[tag] for tag in sound or read) if read else math.nan
        priorities = (self._priorities[tag] for tag in tags if tag in self._priorities)
        flagged = tuple(tag for tag in tags if tag in self._flagged)
        sensor = self._sensors[tags[0]]
        return Gauge(sensor, value, flagged, bool(sound), min(priorities, default=None))

    def highest(self, tags: tuple[str, ...]) -> Gauge:
        gauges = (self.of_channels((tag,)) for tag in tags)
        return max(
            gauges, key=lambda gauge: gauge.value if math.isfinite(gauge.value) else -math.inf
        )
