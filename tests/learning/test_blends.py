import numpy as np

from npp_console.learning.blends import with_blends
from npp_console.learning.examples import Example
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

SPANS = Spans([Sensor(tag=f"S{index}", name="", low=0, high=100) for index in range(6)])


def leak(severity, trips_at, folder="LEAK"):
    """One reading sinks until the plant trips, and then all the others drop at once."""
    steps = np.arange(120)
    readings = np.where(steps[:, None] < trips_at, 80.0, 20.0).repeat(6, axis=1)
    readings[:, 0] = np.interp(steps, (10, trips_at), (80, 40))
    label = Label("leak", start=100, size=severity)
    return Example(readings.astype(np.float32), label, f"{folder}/{severity}.csv")


def test_a_blend_trips_once_between_the_times_at_which_its_neighbours_do():
    *_, blend = with_blends([leak(1, trips_at=70), leak(3, trips_at=30)], SPANS, 10)
    expected = leak(2, trips_at=50)
    assert blend.label == expected.label
    assert len(blend.readings) > 90
    np.testing.assert_allclose(blend.readings, expected.readings[: len(blend.readings)], atol=4)


def test_only_severities_missing_within_one_folder_are_blended():
    examples = [leak(1, 70), leak(2, 60), leak(5, 40), leak(9, 30, folder="OTHER")]
    sizes = [example.label.size for example in with_blends(examples, SPANS, 10)]
    assert sizes == [1, 2, 5, 9, 3, 4]


def test_a_long_series_is_extended_beyond_its_largest_run():
    def pressure(severity):
        readings = np.full((60, 6), 20, dtype=np.float32)
        readings[10:, 0] += np.linspace(0, 2 * severity, 50)
        readings[10:, 1:] += np.linspace(0, 60, 50)[:, None]
        return Example(readings, Label("leak", start=100, size=severity), f"LEAK/{severity}.csv")

    recorded = [pressure(severity) for severity in range(1, 21)]
    extended = list(with_blends(recorded, SPANS, 10))[len(recorded) :]
    furthest = max(extended, key=lambda example: example.readings[-1, 0])
    assert furthest.label.event == "leak"
    np.testing.assert_allclose(furthest.readings, pressure(22).readings, atol=1)
