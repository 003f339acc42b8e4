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
    return tuple(tuple(sensor.tag for sensor in lane) for lane in lanes)


def with_tags(lanes: Lanes, tags: Sequence[str], info: SourceInfo) -> Lanes:
    """The lanes that show `tags` come first, in that order; new ones are made as needed."""
    wanted: list[list[Sensor]] = []
    rest = [_sensors(lane, info) for lane in lanes]
    for sensor in _sensors(tags, info):
        homes = [lane for lane in (*wanted, *rest) if sensor in lane]
        homes = homes or [lane for lane in (*wanted, *rest) if _belongs(sensor, lane)]
        home = homes[0] if homes else []
        if sensor not in home:
            home.append(sensor)
        if home not in wanted:
            wanted.append(home)
    ordered = wanted + [lane for lane in rest if lane not in wanted]
    return tuple(tuple(sensor.tag for sensor in lane) for lane in ordered[:MOST_LANES])


def with_tags_on(lanes: Lanes, index: int, tags: Sequence[str], info: SourceInfo) -> Lanes:
    """Those of `tags` that can share the scale of one lane join it; the others get their own."""
    lane = _sensors(lanes[index], info)
    others: list[Sensor] = []
    for sensor in _sensors(tags, info):
        if sensor not in lane:
            fits = can_share(sensor, lane[0]) and len(lane) < MOST_PER_LANE
            (lane if fits else others).append(sensor)
    joined = tuple(sensor.tag for sensor in lane)
    return (*lanes[:index], joined, *grouped(others), *lanes[index + 1 :])[:MOST_LANES]


def without(lanes: Lanes, index: int, tags: Sequence[str]) -> Lanes:
    kept = tuple(tag for tag in lanes[index] if tag not in tags)
    return tuple(filter(None, (*lanes[:index], kept, *lanes[index + 1 :])))


def _sensors(tags: Sequence[str], info: SourceInfo) -> list[Sensor]:
    return [info.sensors[info.column[tag]] for tag in tags if tag in info.column]


def _belongs(sensor: Sensor, lane: Sequence[Sensor]) -> bool:
    alike = bool(sensor.family) and sensor.family == lane[0].family
    return alike and can_share(sensor, lane[0]) and len(lane) < MOST_PER_LANE
