import numpy as np
import pytest

from npp_console.diagnosis.filters import FILTER_KINDS, Filter, smooth
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.pooling import none_waiting, pool
from npp_console.diagnosis.verdict import VerdictStage
from npp_console.plant.definition import Sensor

DESIGN = Design(
    sensors=(Sensor(tag="level", name="Level", low=0, high=100, mimics=("seep",)),),
    step=10,
    caution=5,
    filter=Filter(seconds=20),
    events={"leak": ("A", "B"), "trip": (), "seep": ()},
)
VERDICTS = (*DESIGN.classes, "diagnosing")
NORMAL, LEAK, TRIP, SEEP, UNKNOWN = np.eye(5) * 0.995 + 0.001
TORN = np.array([0, 0.5, 0.5, 0, 0])


@pytest.mark.parametrize("kind", FILTER_KINDS)
def test_every_filter_is_causal_keeps_a_level_and_lowers_noise(kind):
    weights = Filter(kind=kind, seconds=9).weights(step=1)
    start = np.full((8, 1), np.nan)
    noisy = 5 + np.random.default_rng(0).standard_normal((400, 1))
    whole, _ = smooth(weights, noisy, start)
    first, carried = smooth(weights, noisy[:150], start)
    rest, _ = smooth(weights, noisy[150:], carried)
    np.testing.assert_allclose(np.vstack([first, rest]), whole)
    np.testing.assert_allclose(smooth(weights, np.full((20, 1), 5.0), start)[0], 5, rtol=1e-5)
    assert whole.std() < 0.9 * noisy.std()


def test_a_beat_ignores_a_lone_outlier_and_missing_samples():
    samples = np.array([1, 2, 2, 90, 2, 2, np.nan, 3, np.nan, 5, np.nan, 7], np.float32)[:, None]
    beats, waiting = pool(samples, none_waiting(5, (1,)), stride=5)
    assert beats[:, 0].tolist() == [1, 2, 4]
    assert waiting[:, 0].tolist() == [7]


def verdicts(*phases, places=(0.5, 0.5), blind=False, consistency=1.0):
    """The successive verdicts over phases of (probabilities, beats), and the last location."""
    classes = np.vstack([np.tile(row, (beats, 1)) for row, beats in phases])[..., None]
    where = np.tile(places, (len(classes), 1))[..., None]
    stage = VerdictStage(DESIGN)
    health, lost = np.full((len(classes), 1, 1), consistency), np.full((len(classes), 1), blind)
    found, _ = stage.advance(classes, where, health, lost, stage.start(1))
    names = [VERDICTS[index] for index in found.diagnosis[0]]
    changes = [name for i, name in enumerate(names) if i == 0 or name != names[i - 1]]
    return changes, found.location[0, -1]


def test_a_doubt_that_the_event_is_known_at_all_weighs_more_than_a_rival():
    assert verdicts((NORMAL, 5), ((0, 0.98, 0.02, 0, 0), 6))[0][-1] == "leak"
    assert verdicts((NORMAL, 5), ((0, 0.98, 0, 0, 0.02), 6))[0][-1] == "diagnosing"


def test_an_event_that_one_sensor_can_mimic_needs_longer_and_that_sensor_sound():
    assert "seep" not in verdicts((NORMAL, 5), (SEEP, 5))[0]
    assert verdicts((NORMAL, 5), (SEEP, 6))[0][-1] == "seep"
    assert "seep" not in verdicts((NORMAL, 5), (SEEP, 80), consistency=0.5)[0]
    assert verdicts((NORMAL, 5), (LEAK, 5), consistency=0.5)[0][-1] == "leak"


def test_a_moment_of_evidence_confirms_nothing():
    assert verdicts((NORMAL, 5), (LEAK, 1), (NORMAL, 5))[0] == ["normal"]
    assert "leak" not in verdicts((NORMAL, 5), *[(LEAK, 2), (TRIP, 2)] * 5)[0]


def test_a_confirmed_event_rides_out_doubt():
    phases = [(NORMAL, 5), (LEAK, 5), *[(TORN, 3), (TRIP, 2), (LEAK, 1)] * 9]
    assert verdicts(*phases)[0] == ["normal", "diagnosing", "leak"]


def test_the_initiating_event_stands_after_its_symptoms_fade():
    assert verdicts((NORMAL, 5), (LEAK, 60), (NORMAL, 60))[0][-1] == "leak"


def test_a_second_event_makes_the_verdict_unknown():
    assert verdicts((NORMAL, 5), (LEAK, 60), (TRIP, 60))[0][-2:] == ["leak", "unknown"]


def test_a_long_unknown_is_not_explained_away_by_a_later_likeness():
    assert verdicts((NORMAL, 5), (UNKNOWN, 30), (TRIP, 60))[0][-1] == "unknown"


def test_lasting_indecision_ends_as_unknown():
    assert verdicts((NORMAL, 5), (TORN, 80))[0] == ["normal", "diagnosing", "unknown"]


def test_a_lasting_faint_suspicion_is_neither_an_event_nor_unknown():
    faint = (0.15, 0.85, 0, 0, 0)
    assert verdicts((NORMAL, 5), (faint, 200))[0] == ["normal"]
    assert verdicts((NORMAL, 5), *[(TORN, 3), (faint, 20)] * 9)[0] == ["normal", "diagnosing"]


def test_a_young_event_is_withdrawn_once_the_plant_is_probably_normal():
    assert verdicts((NORMAL, 5), (LEAK, 9), ((0.85, 0.15, 0, 0, 0), 3))[0][-2:] == [
        "leak",
        "normal",
    ]


def test_a_location_needs_its_own_evidence_and_an_event_that_has_one():
    assert verdicts((LEAK, 20), places=(0.1, 0.9))[1] == -1
    assert verdicts((LEAK, 20), places=(0, 1))[1] == 1
    assert verdicts((TRIP, 20), places=(0, 1))[1] == -1


def test_nothing_is_concluded_while_blind():
    assert verdicts((NORMAL, 5), (LEAK, 20), blind=True)[0] == ["diagnosing"]
