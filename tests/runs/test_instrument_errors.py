import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.plant.definition import Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FAULT_KINDS, FaultSource, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise, NoiseSource

SENSORS = (
    Sensor(tag="level", name="Level", low=0, high=200),
    Sensor(tag="rad", name="Radiation", low=0.01, high=1e4, scale="log"),
    Sensor(tag="pump", name="Pump", low=0, high=1, states=("stopped", "running")),
)
SPANS = Spans(SENSORS)
TIME = np.arange(600.0)
RISING = np.stack([50 + TIME / 10, np.ones(600), np.ones(600)], axis=1)[None].astype(np.float32)


def failed(tag, kind, **settings):
    source = FaultSource(SENSORS)
    source.add(SensorFault(tag=tag, kind=kind, at=100, **settings))
    return source.apply(RISING, TIME)[0]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("stuck", 60),
        ("slow_drift_up", 75 + 10),
        ("slow_drift_down", 75 - 10),
        ("rapid_drift_up", 75 + 50),
        ("rapid_drift_down", 75 - 50),
        ("step", 75 + 40),
        ("oscillation", 75 + 40),
        ("dropout", np.nan),
        ("failed_high", 200),
        ("failed_low", 0),
    ],
)
def test_reading_150_seconds_after_a_failure(kind, expected):
    readings = failed("level", kind)
    np.testing.assert_allclose(readings[250, 0], expected, atol=1e-3)
    np.testing.assert_array_equal(readings[:100], RISING[0, :100])
    np.testing.assert_array_equal(readings[:, 1:], RISING[0, :, 1:])


def test_a_radiation_monitor_fails_in_decades_and_stops_at_the_end_of_its_span():
    assert failed("rad", "step", size=50)[200, 1] == pytest.approx(1000, rel=1e-4)
    assert failed("rad", "rapid_drift_up")[-1, 1] == pytest.approx(1e4, rel=1e-4)


def test_a_sensor_can_recover():
    np.testing.assert_array_equal(failed("level", "failed_low", until=200)[200:], RISING[0, 200:])


def test_failing_a_sensor_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match="flow"):
        failed("flow", "stuck")


def test_noise_is_a_share_of_the_value_and_spares_indications():
    noisy = NoiseSource(Noise(relative=0.03), SPANS, seed=1).apply(RISING)
    assert (noisy / RISING)[0, :, 0].std() == pytest.approx(0.03, rel=0.1)
    assert (noisy[..., 2] == 1).all()


def test_outliers_are_thrown_by_10_to_30_per_cent_of_span():
    errors = np.abs(NoiseSource(Noise(outliers=0.1), SPANS, seed=1).apply(RISING) - RISING)[0, :, 0]
    thrown = errors[errors > 1e-3]
    assert 40 < len(thrown) < 80
    assert thrown.min() >= 20
    assert thrown.max() <= 60


def test_quantisation_leaves_whole_steps():
    noisy = NoiseSource(Noise(quantum=0.05), SPANS, seed=1).apply(RISING)
    np.testing.assert_allclose(np.unique(noisy[..., 0]), np.arange(50, 111, 10), atol=1e-3)


@given(cut=st.integers(1, 599), kind=st.sampled_from(FAULT_KINDS), seed=st.integers(0, 99))
def test_cutting_a_run_into_blocks_changes_nothing(cut, kind, seed):
    def report(blocks):
        faults, noise = FaultSource(SENSORS), NoiseSource(PLANT_LIKE, SPANS, seed)
        faults.add(SensorFault(tag="level", kind=kind, at=100))
        return np.hstack([noise.apply(faults.apply(RISING[:, b], TIME[b])) for b in blocks])

    np.testing.assert_array_equal(report([slice(None)]), report([slice(cut), slice(cut, None)]))
