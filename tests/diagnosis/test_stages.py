from types import SimpleNamespace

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
    caution_with_failures=1,
    filter=Filter(seconds=20),
    events={"leak": ("A", "B"), "trip": (), "seep": ()},
)
VERDICTS = (*DESIGN.classes, "diagnosing")
NORMAL, LEAK, TRIP, SEEP, UNKNOWN = np.eye(5) * 0.9995 + 0.0001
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


def verdicts(*phases, places=(0.5, 0.5), blind=False, consistency=1.0, **shown):
    """The successive verdicts over phases of (probabilities, beats), and the last location.

    Each option holds throughout, or is given beat by beat.
    """
    classes = np.vstack([np.tile(row, (beats, 1)) for row, beats in phases])[..., None]
    where = np.broadcast_to(places, (len(classes), 2))[..., None]
    stage = VerdictStage(DESIGN.model_copy(update={"operable": shown.get("operable", ())}))
    health = np.broadcast_to(consistency, len(classes))[:, None, None]
    options = (blind, shown.get("discord", False), shown.get("few_failed", False))
    lost, discord, few_failed = (np.broadcast_to(each, len(classes))[:, None] for each in options)
    signs = SimpleNamespace(
        discord=discord,
        few_failed=few_failed,
        baseline=lambda _: (0.5,),
        first_symptoms=lambda _: (0,),
        leave_unexplained=lambda *given: given[-1][0] < shown.get("first_symptom_until", 0),
        rule_out=lambda event, _: VERDICTS[event] == shown.get("ruled_out"),
        show_misfit=lambda _, beat: beat[0] < shown.get("misfit_until", 0),
        opening_misfits=lambda beat: (1,) * (beat[0] in shown.get("leak_misfits", ())),
        lack_precedent=lambda event, *_: VERDICTS[event] == shown.get("unprecedented"),
        lack_distinction=lambda *given: given[-1][0] < shown.get("indistinct_until", 0),
        are_slight=lambda _, beat: beat[0] < shown.get("slight_until", 1000),
        shows_upheaval=lambda *_: shown.get("upheaval", False),
        lack_witness=lambda _, beat: beat[0] < shown.get("lone_until", 0),
        has_left=lambda *_: shown.get("elsewhere", False),
    )
    found, _ = stage.advance(classes, where, health, signs, lost, stage.start(1))
    names = [VERDICTS[index] for index in found.diagnosis[0]]
    changes = [name for i, name in enumerate(names) if i == 0 or name != names[i - 1]]
    return changes, found.location[0, -1]


def test_a_doubt_that_the_event_is_known_at_all_weighs_more_than_a_rival():
    assert verdicts((NORMAL, 5), ((0, 0.98, 0.02, 0, 0), 6))[0][-1] == "leak"
    assert verdicts((NORMAL, 5), ((0, 0.98, 0, 0, 0.02), 6))[0][-1] == "diagnosing"


def test_a_few_failed_sensors_explain_a_slight_doubt_but_no_great_one():
    slight, great = (0, 0.98, 0, 0, 0.02), (0, 0.8, 0, 0, 0.2)
    assert verdicts((NORMAL, 5), (slight, 6), few_failed=True)[0][-1] == "leak"
    assert verdicts((NORMAL, 5), (great, 60), few_failed=True)[0][-1] == "unknown"


def test_an_event_that_one_sensor_can_mimic_needs_longer_and_that_sensor_sound():
    assert "seep" not in verdicts((NORMAL, 5), (SEEP, 5))[0]
    assert verdicts((NORMAL, 5), (SEEP, 6))[0][-1] == "seep"
    assert "seep" not in verdicts((NORMAL, 5), (SEEP, 80), consistency=0.5)[0]
    assert verdicts((NORMAL, 5), (LEAK, 5), consistency=0.5)[0][-1] == "leak"


def test_no_event_is_confirmed_while_the_readings_contradict_it():
    phases = [(NORMAL, 5), ((0, 1, 0, 0, 0), 60)]
    assert verdicts(*phases, discord=True)[0] == ["normal", "diagnosing", "unknown"]
    assert verdicts(*phases, discord=np.repeat([True, False], [10, 55]))[0][-1] == "leak"
    assert verdicts(*phases, discord=np.repeat([False, True], [10, 55]))[0][-1] == "leak"
    assert verdicts((NORMAL, 60), discord=True)[0] == ["normal"]


@pytest.mark.parametrize("sign", ["ruled_out", "unprecedented"])
def test_an_event_that_the_readings_rule_out_ends_as_unknown(sign):
    assert verdicts((NORMAL, 5), (LEAK, 60), **{sign: "leak"})[0][1:] == ["diagnosing", "unknown"]
    assert verdicts((NORMAL, 5), (LEAK, 60), **{sign: "trip"})[0][-1] == "leak"


def test_a_misfit_holds_up_an_event_that_was_seen_to_begin_and_is_remembered():
    likely = (0, 0.995, 0, 0, 0.005)
    assert verdicts((NORMAL, 5), (likely, 60))[0][-1] == "leak"
    assert verdicts((NORMAL, 5), (LEAK, 60), misfit_until=10)[0][-1] == "leak"
    assert verdicts((NORMAL, 5), (likely, 60), misfit_until=15)[0][-1] == "unknown"
    assert verdicts((LEAK, 60), misfit_until=60)[0][-1] == "leak"


def test_an_event_waits_for_the_sensor_that_tells_it_from_another():
    assert verdicts((NORMAL, 5), (LEAK, 60), indistinct_until=10)[0][-1] == "leak"
    assert "leak" not in verdicts((NORMAL, 5), (LEAK, 60), indistinct_until=65)[0]


@pytest.mark.parametrize(
    ("event", "beats", "last"),
    [
        (LEAK, (7, 8), "unknown"),
        (LEAK, (7,), "leak"),
        (LEAK, (17, 18), "leak"),
        (TRIP, (7, 8), "trip"),
    ],
)
def test_an_event_that_opened_unlike_its_training_is_not_confirmed_once_it_fits(event, beats, last):
    assert verdicts((NORMAL, 5), (TORN, 15), (event, 60), leak_misfits=beats)[0][-1] == last


def test_an_event_that_a_first_symptom_ruled_out_is_not_confirmed_once_that_has_passed():
    phases = [(NORMAL, 5), (LEAK, 60)]
    assert verdicts(*phases, first_symptom_until=10)[0][1:] == ["diagnosing", "unknown"]
    assert verdicts(*phases, first_symptom_until=5)[0][-1] == "leak"


def test_an_event_that_had_no_precedent_is_not_confirmed_for_outgrowing_them():
    phases = [(NORMAL, 5), (LEAK, 60)]
    assert verdicts(*phases, unprecedented="leak", slight_until=10)[0][-1] == "unknown"
    assert verdicts(*phases, unprecedented="leak", slight_until=5)[0][-1] == "leak"


def test_an_event_is_not_recognised_by_its_aftermath_alone():
    soon, late = ([(NORMAL, 5), (TORN, beats), (LEAK, 20)] for beats in (10, 25))
    assert verdicts(*late, upheaval=True)[0][1:] == ["diagnosing", "unknown"]
    assert verdicts(*soon, upheaval=True)[0][-1] == verdicts(*late)[0][-1] == "leak"


def test_an_event_waits_for_a_second_symptom_but_not_for_ever():
    assert verdicts((NORMAL, 5), (LEAK, 20), lone_until=24)[0][1:] == ["diagnosing", "leak"]
    assert verdicts((NORMAL, 5), (LEAK, 70), lone_until=60)[0][1:] == ["diagnosing", "unknown"]


def test_an_event_that_normal_still_rivals_must_outlast_a_run_of_noise():
    faint = (0.005, 0.995, 0, 0, 0)
    assert "leak" not in verdicts((NORMAL, 5), (faint, 5), (NORMAL, 5))[0]
    assert verdicts((NORMAL, 5), (faint, 6))[0][-1] == "leak"
    assert verdicts((NORMAL, 5), (LEAK, 3))[0][-1] == "leak"


def test_an_event_that_leaves_normal_a_fair_chance_is_never_confirmed():
    assert verdicts((NORMAL, 5), ((0.02, 0.98, 0, 0, 0), 60))[0][1:] == ["diagnosing", "unknown"]


def test_a_moment_of_evidence_confirms_nothing():
    assert verdicts((NORMAL, 5), (LEAK, 1), (NORMAL, 5))[0] == ["normal"]
    assert "leak" not in verdicts((NORMAL, 5), *[(LEAK, 2), (TRIP, 2)] * 5)[0]


def test_a_confirmed_event_rides_out_doubt():
    phases = [(NORMAL, 5), (LEAK, 5), *[(TORN, 3), (TRIP, 2), (LEAK, 1)] * 9]
    assert verdicts(*phases)[0] == ["normal", "diagnosing", "leak"]


def test_the_initiating_event_stands_after_its_symptoms_fade():
    assert verdicts((NORMAL, 5), (LEAK, 60), (NORMAL, 60))[0][-1] == "leak"


def test_an_event_that_fades_as_sensors_are_found_out_does_not_stand():
    changes, _ = verdicts((NORMAL, 5), (LEAK, 60), (NORMAL, 60), few_failed=True)
    assert changes[-3:] == ["leak", "unknown", "normal"]
    replaced = (NORMAL, 5), (LEAK, 60), (NORMAL, 4), (TRIP, 10)
    assert verdicts(*replaced, few_failed=True)[0][-2:] == ["leak", "unknown"]
    one_beat = np.arange(125) == 90
    assert verdicts((NORMAL, 5), (LEAK, 60), (NORMAL, 60), few_failed=one_beat)[0][-1] == "leak"


def test_a_second_event_makes_the_verdict_unknown():
    assert verdicts((NORMAL, 5), (LEAK, 60), (TRIP, 60))[0][-2:] == ["leak", "unknown"]


def test_a_long_unknown_is_not_explained_away_by_a_later_likeness():
    assert verdicts((NORMAL, 5), (UNKNOWN, 30), (TRIP, 60))[0][-1] == "unknown"


def test_a_strange_beginning_is_remembered_when_the_aftermath_looks_familiar():
    strange, familiar = (0, 0, 0.6, 0, 0.4), (0, 0, 0.997, 0, 0.003)
    assert verdicts((NORMAL, 5), (familiar, 60))[0][-1] == "trip"
    assert verdicts((NORMAL, 5), (strange, 5), (familiar, 60))[0][-2:] == ["diagnosing", "unknown"]


def test_a_brief_doubt_gives_way_to_far_stronger_evidence():
    assert verdicts((NORMAL, 5), (UNKNOWN, 2), ((0, 1, 0, 0, 1e-5), 4))[0][-1] == "leak"


def test_a_plant_that_recovers_is_normal_again_and_starts_afresh():
    found = verdicts((NORMAL, 5), (UNKNOWN, 30), (NORMAL, 18), (LEAK, 5))[0]
    assert found[2:] == ["unknown", "normal", "diagnosing", "leak"]


def test_a_plant_that_settles_elsewhere_stays_unknown_far_longer():
    strange = [(NORMAL, 5), (UNKNOWN, 10)]
    assert verdicts(*strange, (NORMAL, 30))[0][-1] == "normal"
    assert verdicts(*strange, (NORMAL, 110), elsewhere=True)[0][-1] == "unknown"
    assert verdicts(*strange, (NORMAL, 130), elsewhere=True)[0][-1] == "normal"


def test_a_long_upset_that_leaves_the_plant_elsewhere_is_not_forgotten():
    brief, long = ([(NORMAL, 5), (TORN, beats), (NORMAL, 10)] for beats in (5, 15))
    assert verdicts(*long, elsewhere=True)[0][-1] == "unknown"
    assert verdicts(*long)[0][-1] == "normal"
    assert verdicts(*brief, elsewhere=True)[0][-1] == "normal"


def test_a_faint_event_that_fades_during_a_load_change_is_forgotten():
    phases = [(NORMAL, 5), ((0.05, 0.95, 0, 0, 0), 15), ((1, 0, 0, 0, 0), 10)]
    assert verdicts(*phases, elsewhere=True)[0] == ["normal", "diagnosing", "normal"]


def test_what_an_operator_may_do_ousts_no_event_but_can_be_the_first():
    phases = [(NORMAL, 5), (LEAK, 10), (TRIP, 60)]
    assert verdicts(*phases)[0][-1] == "trip"
    assert verdicts(*phases, operable=("trip",))[0][1:] == ["diagnosing", "leak"]
    assert verdicts(*phases, (UNKNOWN, 1), operable=("trip",))[0][-1] == "leak"
    assert verdicts((NORMAL, 5), (TRIP, 10), operable=("trip",))[0][-1] == "trip"


def test_lasting_indecision_ends_as_unknown_for_good():
    found = verdicts((NORMAL, 5), (TORN, 50), ((0, 0, 1, 0, 0), 30))[0]
    assert found == ["normal", "diagnosing", "unknown"]


def test_a_lasting_faint_suspicion_is_neither_an_event_nor_unknown():
    faint = (0.15, 0.85, 0, 0, 0)
    assert verdicts((NORMAL, 5), (faint, 200))[0] == ["normal"]
    assert verdicts((NORMAL, 5), *[(TORN, 3), (faint, 20)] * 9)[0] == ["normal", "diagnosing"]


def test_a_lasting_hedge_towards_unknown_leaves_a_plant_normal_while_that_leads():
    assert verdicts((NORMAL, 5), ((0.7, 0, 0, 0, 0.3), 200))[0] == ["normal"]
    assert verdicts((NORMAL, 5), ((0.4, 0, 0, 0, 0.6), 20))[0][-1] == "unknown"


def test_a_run_that_never_looked_normal_needs_near_certainty():
    probable = (0, 0.99, 0.01, 0, 0)
    assert verdicts((probable, 50))[0] == ["diagnosing", "unknown"]
    assert verdicts((NORMAL, 1), (probable, 5))[0][-1] == "leak"
    assert verdicts((LEAK, 5))[0][-1] == "leak"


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


def test_blind_time_neither_settles_an_event_nor_exhausts_patience():
    gap = np.repeat([False, True, False], [9, 60, 9])
    assert verdicts((NORMAL, 5), (LEAK, 64), (NORMAL, 9), blind=gap)[0][-2:] == ["leak", "normal"]
    phases = [(NORMAL, 69), ((0.5, 0, 0, 0, 0.5), 1), ((0, 1, 0, 0, 0), 8)]
    assert verdicts(*phases, blind=gap)[0] == ["normal", "diagnosing", "leak"]


def test_an_event_that_began_in_a_long_gap_must_be_more_than_likely():
    phases = [(NORMAL, 45), ((0, 0.93, 0.07, 0, 0), 20)]
    assert verdicts(*phases)[0][-1] == "leak"
    assert "leak" not in verdicts(*phases, blind=np.repeat([False, True, False], [5, 40, 20]))[0]


def test_a_rival_that_overturns_an_event_faces_the_usual_safeguards():
    young = [(NORMAL, 5), (LEAK, 4)]
    assert verdicts(*young, (TRIP, 9))[0][-3:] == ["leak", "diagnosing", "trip"]
    assert "seep" not in verdicts(*young, (SEEP, 60), consistency=0)[0]
    assert "trip" not in verdicts(*young, ((0, 0, 0.8, 0, 0.2), 12), (TRIP, 30))[0]


def test_an_event_that_nothing_speaks_for_gives_way_though_no_rival_is_sure():
    assert verdicts((NORMAL, 5), (LEAK, 50), ((0, 0, 0.5, 0.5, 0), 30))[0][-1] == "unknown"


def test_one_sound_looking_beat_does_not_clear_a_mimicking_sensor():
    consistency = np.repeat([0, 0.9, 0], [25, 1, 9])
    assert "seep" not in verdicts((NORMAL, 5), (SEEP, 30), consistency=consistency)[0]


def test_a_contradicted_location_is_withdrawn():
    assert verdicts((LEAK, 20), places=np.repeat(np.eye(2), 10, axis=0))[1] == -1
