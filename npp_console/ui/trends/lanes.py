"""Which sensors are plotted, and which of them share a scale."""

from collections.abc import Iterable, Sequence

from npp_console.plant.definition import Sensor
from npp_console.plant.trend_presets import Lanes
from npp_console.session.history import SourceInfo

MOST_PER_LANE = 9
MOST_LANES = 40


def can_share(one: Sensor, other: Sensor) -> bool:
    return (one.unit, one.scale, one.states) == (other.unit, other.scale, other.states)


def grouped(sensors: Iterable[Sensor]) -> Lanes:
    """Like instruments of different loops go on one scale."""
    lanes: list[list[Sensor]] = []
    for sensor in sensors:
        home = next((lane for lane in lanes if _belongs(sensor, lane)), None)
        if home is not None:
            home.append(sensor)
        elif len(lanes) < MOST_LANES:
            lanes.append([sensor])
        else:
            break
    return _as_tags(lanes)


def with_tags(lanes: Lanes, tags: Sequence[str], info: SourceInfo) -> Lanes:
    """The lanes that show `tags` come first, in that order; new ones are made as needed."""
    wanted: list[list[Sensor]] = []
    rest = [sensors_of(lane, info) for lane in lanes]
    for sensor in sensors_of(tags, info):
        if len(wanted) == MOST_LANES:
            break
        every = [*wanted, *rest]
        home = next((lane for lane in every if _holds(lane, sensor)), None)
        if home is None:
            home = next((lane for lane in every if _belongs(sensor, lane)), [])
            home.append(sensor)
        if not any(lane is home for lane in wanted):
            wanted.append(home)
            rest = [lane for lane in rest if lane is not home]
    return _as_tags([*wanted, *rest])


def with_tags_on(lanes: Lanes, index: int, tags: Sequence[str], info: SourceInfo) -> Lanes:
    """Those of `tags` that can share the scale of one lane join it; the others get their own."""
    lane = sensors_of(lanes[index], info)
    others: list[Sensor] = []
    for sensor in sensors_of(tags, info):
        if not _holds(lane, sensor):
            fits = can_share(sensor, lane[0]) and len(lane) < MOST_PER_LANE
            (lane if fits else others).append(sensor)
    return (*lanes[:index], *_as_tags([lane]), *grouped(others), *lanes[index + 1 :])[:MOST_LANES]


def without(lanes: Lanes, index: int, tags: Sequence[str]) -> Lanes:
    kept = tuple(tag for tag in lanes[index] if tag not in tags)
    return tuple(filter(None, (*lanes[:index], kept, *lanes[index + 1 :])))


def sensors_of(tags: Sequence[str], info: SourceInfo) -> list[Sensor]:
    return [info.sensors[info.column[tag]] for tag in tags if tag in info.column]


def _as_tags(lanes: Sequence[Sequence[Sensor]]) -> Lanes:
    return tuple(tuple(sensor.tag for sensor in lane) for lane in lanes[:MOST_LANES])


def _holds(lane: Sequence[Sensor], sensor: Sensor) -> bool:
    return any(one.tag == sensor.tag for one in lane)


def _belongs(sensor: Sensor, lane: Sequence[Sensor]) -> bool:
    alike = bool(sensor.family) and sensor.family == lane[0].family
    return alike and can_share(sensor, lane[0]) and len(lane) < MOST_PER_LANE
