from dataclasses import fields
from itertools import pairwise

import numpy as np
import pytest

from npp_console.guidance.commands import GoToStep, MarkStep
from npp_console.plant.errors import InputError
from npp_console.plant.procedures import Place
from npp_console.runs.faults import FAULT_KINDS, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise
from tests.guidance.watching import Crew, Watched

HEAVY = Noise(relative=0.05, outliers=0.002)


@pytest.mark.parametrize(
    ("run", "verdict", "expected"),
    [
        ("Normal/1", "normal", []),
        ("SGATR/76", "sgtr", [("AOP-1",), ("E-0", "E-3")]),
        ("SGATR/76", "diagnosing", [("E-0", "E-3")]),
        ("SGATR/76", "unknown", [("AOP-1",), ("E-0", "E-3")]),
        ("LOCA/1", "loca", [("AOP-9",), ("E-0", "E-1")]),
        ("SLBIC/100", "steam_break_inside", [("AOP-8",), ("E-0", "E-2")]),
        ("LLB/50", "letdown_line_break", [("AOP-3", "AOP-9")]),
        ("LR/99", "load_rejection", [("AOP-12",)]),
        ("TT/1", "load_rejection", [("AOP-12",)]),
        ("RI/-20", "rod_insertion", [("AOP-10",), ("E-0", "ES-0.1")]),
        ("MD/1", "unknown", []),
    ],
)
@pytest.mark.parametrize("dropped", [(), ("RHRD",)])
def test_advice_on_recordings(recorded, run, verdict, expected, dropped):
    advice = Watched("pctran", recorded(run), verdict, PLANT_LIKE, dropped=dropped).advice()
    assert list(advice) == [(), *expected]


@pytest.mark.parametrize("noise", [None, HEAVY])
@pytest.mark.parametrize("dropped", [(), ("RHRD",), ("PWNT",), ("WHPI", "TBLD")])
@pytest.mark.parametrize(("run", "rods_in"), [("SGATR/76", 1170), ("RW/20", 110), ("FLB/20", 400)])
def test_the_emergency_begins_with_the_trip(recorded, run, rods_in, dropped, noise):
    watched = Watched("pctran", recorded(run), "diagnosing", noise, dropped=dropped)
    assert rods_in <= watched.emergency_at() <= rods_in + 20
    assert not any("FR-S.1" in named for named in watched.advice())


@pytest.mark.parametrize("tag", ["RM1", "RM3", "RM4", "WLD", "WSPY", "PWNT"])
def test_one_failed_sensor_calls_for_no_other_abnormal_procedure(recorded, tag):
    for run, own in ("LR/99", "AOP-12"), ("SGATR/48", "AOP-1"):
        for kind in "failed_high", "failed_low", "slow_drift_up":
            fault = SensorFault(tag=tag, kind=kind, at=200)
            advice = Watched("pctran", recorded(run), "unknown", None, [fault]).advice()
            assert {id for named in advice for id in named} == {own}, (run, kind)


@pytest.mark.parametrize("tag", ["PWNT", "P", "WHPI", "TBLD", "WLD", "PRB", "RHRD"])
def test_no_failed_sensor_starts_an_emergency_in_a_recording(recorded, tag):
    for run in "LR/99", "SGATR/48":
        for kind in FAULT_KINDS:
            fault = SensorFault(tag=tag, kind=kind, at=115)
            assert Watched("pctran", recorded(run), "normal", HEAVY, [fault]).emergency_at() is None


@pytest.mark.parametrize("tag", ["WSTA", "WSTB", "WFWA", "PWNT"])
def test_a_load_rejection_is_no_trip_with_a_failed_sensor_and_no_rod_column(recorded, tag):
    for kind in FAULT_KINDS:
        faults = [SensorFault(tag=tag, kind=kind, at=300)]
        watched = Watched(
            "pctran", recorded("LR/94"), "normal", PLANT_LIKE, faults, dropped=["RHRD"]
        )
        assert watched.emergency_at() is None


@pytest.mark.parametrize("kind", ["failed_high", "failed_low"])
def test_no_three_failed_sensors_start_an_emergency_in_the_simulator(simulated, kind):
    for tags in (
        ("TRIP_DEMAND", "TRIP_BREAKERS", "SI_SIGNAL"),
        ("POWER_1", "PZR_P_1", "RCS_P"),
        ("HIGH_HEAD_FLOW", "SI_SIGNAL", "FLOW_A"),
    ):
        faults = [SensorFault(tag=tag, kind=kind, at=50 + 40 * n) for n, tag in enumerate(tags)]
        assert Watched("pwr3", simulated["normal"], "normal", HEAVY, faults).emergency_at() is None


@pytest.mark.parametrize(
    ("run", "verdict", "last", "never"),
    [
        ("normal", "unknown", (), "E-0"),
        ("trip", "reactor_trip", ("E-0", "ES-0.1"), "FR-S.1"),
        ("atws", "atws", ("E-0", "FR-S.1"), "ES-0.1"),
        ("atws", "diagnosing", ("E-0", "FR-S.1"), "ES-0.1"),
        ("no_feed", "loss_of_feedwater", ("E-0", "FR-H.1"), "ES-0.1"),
        ("no_main_feed", "loss_of_feedwater", ("E-0", "ES-0.1"), "FR-H.1"),
        ("blackout", "loss_of_offsite_power", ("E-0", "ECA-0.0"), "ES-0.1"),
        ("loca", "unknown", ("E-0", "E-1"), "E-3"),
        ("seep_and_trip", "sgtr", ("E-0", "ES-0.1", "AOP-1"), "E-3"),
    ],
)
def test_advice_in_the_simulator(simulated, run, verdict, last, never):
    watched = Watched("pwr3", simulated[run], verdict, PLANT_LIKE)
    assert watched.guide.named(watched.guide.advise([watched.seen])[0][-1]) == last
    assert not any(never in named for named in watched.advice())


def test_a_trip_that_is_required_but_does_not_come_leads_to_the_emergency(simulated):
    watched = Watched("pwr3", simulated["loca_no_trip"], "loca")
    due = Watched("pwr3", simulated["loca"], "loca").emergency_at()
    assert due <= watched.emergency_at() <= due + 45
    assert watched.results().required.any()


def test_blocks_samples_and_whole_runs_agree(simulated):
    watched = Watched("pwr3", simulated["loca"], "unknown", PLANT_LIKE)
    whole, state, parts = watched.results(), watched.guide.start(), []
    cuts = [0, 100, *range(150, 260), 801]
    for first, last in pairwise(cuts):
        part, state = watched.guide.advance(watched.block(first, last), state)
        parts.append(part)
    for field in fields(whole):
        joined = np.concatenate([getattr(part, field.name) for part in parts])
        np.testing.assert_array_equal(joined, getattr(whole, field.name), field.name)
    short, long = watched.guide.advise([watched.block(0, 300), watched.seen])
    np.testing.assert_array_equal(long, whole.procedures)
    np.testing.assert_array_equal(short, long[:300])


@pytest.mark.parametrize("verdict", ["loca", "sgtr", "reactor_trip", "unknown"])
def test_a_faulted_then_ruptured_generator_leads_to_e3_whatever_the_model_says(simulated, verdict):
    crew = Crew(Watched("pwr3", simulated["faulted_then_ruptured"], verdict, PLANT_LIKE), at=600)
    assert crew.named[:3] == ("E-0", "E-2", "E-3")
    place, been_in = Place("E-0", "1"), []
    while "E-3" not in been_in and crew.step < 700:
        crew.do(GoToStep(procedure=place.procedure, step=place.step))
        been_in.append(crew.named[0])
        expected = crew.handbook.procedures[place.procedure].step_by_id[place.step].expect
        checks = [crew.handbook.check("", each.when, crew.results, crew.last) for each in expected]
        place = crew.handbook.next_place(place, all(each.finding != "not met" for each in checks))
    assert list(dict.fromkeys(been_in)) == ["E-0", "E-2", "E-3"]


def test_nobody_is_advised_past_e0(simulated):
    crew = Crew(Watched("pwr3", simulated["loca"], "loca"), at=400)
    crew.do(GoToStep(procedure="E-1", step="1"))
    assert crew.named == ("E-0", "E-1")
    crew.do(GoToStep(procedure="E-0", step="12"))
    crew.do(GoToStep(procedure="E-1", step="1"))
    assert crew.named == ("E-1",)


def test_a_later_injection_sends_the_crew_back_to_e0(simulated):
    crew = Crew(Watched("pwr3", simulated["trip_then_loca"], "reactor_trip"), at=200)
    crew.do(GoToStep(procedure="E-0", step="4"))
    crew.do(GoToStep(procedure="ES-0.1", step="1"))
    assert crew.named == ("ES-0.1",)
    crew.wait_until(600)
    assert crew.named[0] == "E-0"
    assert "E-1" in crew.named
    assert "ES-1.1" not in crew.named


def test_a_step_that_is_not_there_is_refused(simulated):
    crew = Crew(Watched("pwr3", simulated["normal"], "normal"), at=1)
    with pytest.raises(InputError, match="no step 99"):
        crew.do(MarkStep(procedure="E-0", step="99"))
