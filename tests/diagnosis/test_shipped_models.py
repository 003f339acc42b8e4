"""These fail if a shipped model loses its tolerance of noise, of faults or of flat signals."""

import numpy as np
import pytest

from npp_console.diagnosis.evidence import explain
from npp_console.diagnosis.flags import flag_history
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FaultSource, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise, NoiseSource
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import Action, FailedSensor, LoadChange, Malfunction
from npp_console.simulator.line_ups import LINE_UPS
from npp_console.simulator.scenario import Initial, Scenario

PRESSURE = {"pctran": "P", "pwr3": "RCS_P"}
FLOW = {"pctran": "WRCA", "pwr3": "FLOW_A"}
TEMPERATURE = {"pctran": "THB", "pwr3": "THOT_B"}
TUBE_SYMPTOMS = {"RM2", "RM3", "OFFGAS_RAD", "STEAM_RAD_A"}


def tag(shipped, tags):
    return next(name for name in tags.values() if name in shipped.model.tags)


def disturbed(shipped, noise, *faults):
    source, runs = FaultSource(shipped.model.sensors), len(shipped.readings)
    for run in range(runs):
        for fault in faults:
            source.add(fault, run)
    noisy = NoiseSource(noise, Spans(shipped.model.sensors), seed=1, runs=runs)
    return noisy.apply(source.apply(shipped.readings, shipped.time))


@pytest.mark.parametrize("noise", [Noise(), Noise(relative=0.05), PLANT_LIKE])
def test_events_are_named_and_no_sensor_is_blamed(shipped, noise):
    results = shipped.diagnose(disturbed(shipped, noise))
    assert shipped.finals(results) == shipped.events
    assert shipped.flagged(results) == set()


def test_three_failed_sensors_are_flagged_and_estimated_and_change_no_diagnosis(shipped):
    faults = [
        SensorFault(tag=tag(shipped, PRESSURE), kind="rapid_drift_down", at=60),
        SensorFault(tag=tag(shipped, FLOW), kind="step", at=200, size=30),
        SensorFault(tag=tag(shipped, TEMPERATURE), kind="oscillation", at=300),
    ]
    results = shipped.diagnose(disturbed(shipped, Noise(relative=0.01), *faults))
    assert shipped.finals(results) == shipped.events
    assert shipped.flagged(results) == {fault.tag for fault in faults}
    spans = Spans(shipped.model.sensors)
    errors = spans.to_share(results.estimate[:, -1]) - spans.to_share(shipped.readings[:, -1])
    assert np.abs(errors[results.flagged[:, -1]]).mean() < 0.03


@pytest.mark.parametrize(
    ("kind", "size", "words"),
    [
        ("slow_drift_down", 5, "drifting down"),
        ("step", -25, "reading low"),
        ("oscillation", 15, "oscillating"),
        ("failed_low", None, "failed low"),
        ("dropout", None, "no signal"),
    ],
)
def test_a_flag_names_the_failure_and_clears_when_the_sensor_recovers(shipped, kind, size, words):
    fault = SensorFault(tag=tag(shipped, PRESSURE), kind=kind, size=size, at=150, until=450)
    readings = disturbed(shipped, Noise(relative=0.01), fault)[:1]
    results = shipped.diagnose(readings)
    (flag,) = flag_history(shipped.model, readings[0], results[0])
    assert (flag.tag, flag.kind) == (fault.tag, words)
    assert 150 < flag.raised < 350
    assert 450 < flag.cleared < 700
    assert {shipped.model.verdicts[index] for index in results.diagnosis[0]} <= {
        "normal",
        "diagnosing",
    }


def test_with_most_inputs_lost_the_model_does_not_diagnose(shipped):
    readings = shipped.readings.copy()
    readings[..., ::2] = np.nan
    results = shipped.diagnose(readings)
    assert results.blind.all()
    assert set(shipped.finals(results)) == {"diagnosing"}


@pytest.mark.parametrize("gap_beats", [15, 20, 120])
def test_a_gap_in_a_healthy_plants_log_raises_nothing(shipped, gap_beats):
    stride = shipped.model.design.stride
    steady = np.tile(shipped.readings[0, 0], (8, (gap_beats + 70) * stride, 1))
    spans = Spans(shipped.model.sensors)
    readings = NoiseSource(Noise(relative=0.01), spans, seed=1, runs=8).apply(steady)
    readings[:, 20 * stride : (20 + gap_beats) * stride] = np.nan
    results = shipped.diagnose(readings)
    assert {shipped.model.verdicts[v] for v in results.diagnosis.flat} == {"normal", "diagnosing"}
    assert set(shipped.finals(results)) == {"normal"}
    assert shipped.flagged(results) == set()


def test_readings_in_other_units_are_unknown_and_blame_no_sensor(shipped):
    readings = shipped.readings.copy()
    hot = [sensor.unit == "degC" for sensor in shipped.model.sensors]
    pressed = [sensor.unit in ("bar", "MPa") for sensor in shipped.model.sensors]
    readings[..., hot] = readings[..., hot] * 1.8 + 32
    readings[..., pressed] *= 14.5
    results = shipped.diagnose(readings)
    assert results.foreign[:, 0].all()
    assert set(shipped.finals(results)) == {"unknown"}
    assert shipped.flagged(results) == set()


def test_a_tube_rupture_is_explained_by_radiation_but_never_by_a_flagged_sensor(shipped):
    results = shipped.diagnose(disturbed(shipped, Noise(relative=0.01)))[2]
    step = round(200 / shipped.model.step)
    explanation = explain(shipped.model, results, step)
    best = explanation.reasons[0]
    assert explanation.leading == "sgtr"
    assert best.tag in TUBE_SYMPTOMS
    assert "times normal" in best.text
    results.flagged[step, shipped.model.tags.index(best.tag)] = True
    assert best.tag not in [reason.tag for reason in explain(shipped.model, results, step).reasons]


def test_a_log_with_a_row_every_other_beat_gives_the_same_events(shipped):
    repeats = 2 * shipped.model.design.stride
    rows = np.arange(len(shipped.time)) // repeats * repeats
    results = shipped.diagnose(disturbed(shipped, Noise(relative=0.01))[:, rows])
    assert shipped.finals(results) == shipped.events
    assert shipped.flagged(results) == set()


@pytest.mark.parametrize(
    ("failing", "event"),
    [("OFFGAS_RAD", "sgtr"), ("TAILPIPE_T", "porv_leak"), ("MAKEUP_FLOW", "boron_dilution")],
)
def test_an_events_leading_symptom_alone_is_no_accident(failing, event):
    model = Model.load(load_plant("pwr3").model_path)
    commands = [FailedSensor(tag=failing, kind="step", size=size, at=100) for size in (20, 28, 35)]
    base = Scenario(duration=500, noise=0.01)
    runs = simulate(
        [base.with_commands([c]) for c in (Malfunction(event=event, at=100), *commands)]
    )
    real, *imitations = (
        Pipeline(model).run(np.stack([r.columns(model.tags) for r in runs])).diagnosis
    )
    assert model.verdicts[real[-1]] == event
    assert not {model.verdicts[index] for index in np.unique(imitations)} & {*model.design.events}


def test_a_sensor_that_comes_back_just_before_a_slight_event_does_not_hold_it_up():
    model = Model.load(load_plant("pwr3").model_path)
    leak = Malfunction(event="letdown_line_break", at=400)
    (run,) = simulate([Scenario(duration=600, noise=0.01, malfunction=(leak,))])
    readings = np.stack([run.columns(model.tags)] * 2)
    readings[0, :405, model.tags.index("CW_FLOW")] = np.nan
    readings[1, 100:300, model.tags.index("CW_FLOW")] = 0
    finals = Pipeline(model).run(readings).diagnosis[:, -1]
    assert [model.verdicts[final] for final in finals] == [leak.event] * 2


@pytest.mark.parametrize("noise", [0.0, 0.01])
def test_a_change_of_line_up_is_no_event_and_no_failed_sensor(noise):
    model = Model.load(load_plant("pwr3").model_path)
    actions = [Action(control=one.control, value=one.position, at=150) for one in LINE_UPS]
    runs = simulate([Scenario(duration=700, noise=noise, action=(one,)) for one in actions])
    results = Pipeline(model).run(np.stack([run.columns(model.tags) for run in runs]))
    assert not {model.verdicts[index] for index in results.diagnosis.flat} & {*model.design.events}
    assert not results.flagged.any()


def test_a_load_step_too_small_to_see_is_no_steam_leak():
    model = Model.load(load_plant("pwr3").model_path)
    step = Scenario(
        duration=1300, initial=Initial(power=95), load_change=(LoadChange(to=96, at=200),)
    )
    readings = simulate([step])[0].columns(model.tags)
    noise = np.random.default_rng(2).normal(1, 0.01, (12, *readings.shape))
    found = Pipeline(model).run(np.float32(readings * noise)).diagnosis
    assert not {model.verdicts[index] for index in np.unique(found)} & {*model.design.events}


def diagnosed(*command_sets):
    model = Model.load(load_plant("pwr3").model_path)
    runs = simulate([Scenario(duration=1100, noise=0.01).with_commands(c) for c in command_sets])
    results = Pipeline(model).run(np.stack([run.columns(model.tags) for run in runs]))
    return np.array(model.verdicts)[results.diagnosis], results.flagged


def test_a_slight_event_gives_way_to_a_later_accident_but_not_to_an_operator():
    first = Malfunction(event="letdown", at=100)
    accidents = ("loca", "steam_break_inside", "feed_line_break", "loss_of_offsite_power")
    verdicts, flagged = diagnosed(
        *([first, Malfunction(event=event, at=700)] for event in accidents),
        *([first, Action(control=button, at=700)] for button in ("reactor_trip", "turbine_trip")),
    )
    assert (verdicts[:, 699] == "letdown").all()
    assert verdicts[:, -1].tolist() == ["unknown"] * 4 + ["letdown"] * 2
    assert not flagged.any()


def test_the_first_symptom_of_a_slowly_growing_event_is_not_called_false():
    sizes = {"boron_dilution": 60, "spray_valve_open": 30, "steam_break_inside": 40}
    verdicts, flagged = diagnosed(
        *([Malfunction(event=event, size=size, ramp=500, at=150)] for event, size in sizes.items())
    )
    assert verdicts[:, -1].tolist() == [*sizes]
    assert not flagged.any()
