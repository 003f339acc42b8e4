"""Controls and protection, and what right and wrong actions do."""

import numpy as np
import pytest

from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.scenario import FailedSensor, Failure, LoadChange, Repair
from tests.simulator.plants import START, act, event, first, scenario, traces

TRIPPED = "TRIP_BREAKERS"
COOLED = "TAVG < 266"
EQUALISED = "TAVG < 266 and RCS_P < SG_P_A + 0.2"
TUBE_RUPTURE_PROCEDURE = (
    act("sg_relief_setpoint_a", 8.1, when=TRIPPED, delay=120),
    act("msiv_a", "shut", when=TRIPPED, delay=120),
    act("afw_valve_a", 0, when=TRIPPED, delay=130),
    act("cooldown_rate", 400, when=TRIPPED, delay=240),
    act("cooldown_target", 260, when=TRIPPED, delay=240),
    act("heaters", "off", when=COOLED),
    act("spray", 100, when=COOLED),
    act("si_reset", when=EQUALISED),
    act("high_head_pumps", "stop", when=EQUALISED),
    act("charging", 0, when=EQUALISED),
    act("spray", 6, when="TAVG < 266 and RCS_P < SG_P_A"),
)
BLEED_AND_FEED = tuple(
    act(control, value, when="SG_WIDE_A < 12")
    for control, value in [("safety_injection", None), ("porv_1", "open"), ("porv_2", "open")]
)
VOTED_TAGS = [
    f"{quantity}_{channel}"
    for quantity in ("POWER", "PZR_P", "PZR_L", "SG_L_B", "CTMT_P")
    for channel in "23"
] + ["FLOW_A", "THOT_A", "TCOLD_B", "CONDENSER_P"]


def failed(tag, kind):
    return FailedSensor(tag=tag, kind=kind, at=START)


@pytest.fixture(scope="module")
def hour():
    return traces(
        {
            100: scenario(),
            65: scenario(power=65, core_age="early"),
            30: scenario(power=30, core_age="late"),
            "load changes": scenario(
                LoadChange(to=30, rate=5), LoadChange(to=100, rate=5, at=1500), core_age="late"
            ),
            "tube rupture": scenario(event("sgtr")),
            "tube rupture, handled": scenario(event("sgtr"), *TUBE_RUPTURE_PROCEDURE),
            "no feed": scenario(event("loss_of_feedwater")),
            "bleed and feed": scenario(event("loss_of_feedwater"), *BLEED_AND_FEED),
            "loca": scenario(event("loca", 30)),
            "loca, injection stopped": scenario(
                event("loca", 30), act("high_head_pumps", "stop", when="SI_SIGNAL", delay=60)
            ),
        },
        3600,
    )


@pytest.fixture(scope="module")
def minutes():
    cases = {
        (tag, kind): scenario(failed(tag, kind))
        for tag in VOTED_TAGS
        for kind in ("failed_high", "failed_low", "dropout")
    }
    high = failed("PZR_P_1", "failed_high")
    stuck_open = event("porv_leak", 100)
    return traces(
        cases
        | {
            "misled": scenario(high),
            "other channel": scenario(high, act("pressure_channel", 2, at=START + 15)),
            "repaired sensor": scenario(high, Repair(tag="PZR_P_1", at=START + 15)),
            "two channels": scenario(high, failed("PZR_P_2", "failed_high")),
            "blocked": scenario(stuck_open, act("block_valve_1", "shut", at=START + 10)),
            "wrong block valve": scenario(stuck_open, act("block_valve_2", "shut", at=START + 10)),
            "safety valve": scenario(
                event("porv_leak", mode="safety_valve"), act("block_valve_1", "shut")
            ),
            "repaired": scenario(event("loca", 5), Repair(event="loca", at=START + 20)),
            "no automatic trip": scenario(
                event("rcp_trip"),
                Failure(system="reactor_trip"),
                act("reactor_trip", at=START + 20),
            ),
            "atws": scenario(
                event("atws"), act("reactor_trip", at=30), act("open_trip_breakers", at=START + 90)
            ),
            "no injection": scenario(
                event("loca"),
                Failure(system="safety_injection"),
                act("safety_injection", at=START + 150),
            ),
            "no auxiliary feed": scenario(
                event("loss_of_feedwater", mode="main_feed"),
                Failure(system="auxiliary_feed"),
                act("afw_motor_pumps", "run", at=START + 150),
            ),
            "letdown isolated": scenario(
                event("letdown_line_break"), act("letdown", "shut", at=60)
            ),
            "standby pump": scenario(
                event("condensate"), act("standby_condensate_pump", "run", at=25)
            ),
            "borated": scenario(act("makeup", "emergency_borate", at=START), act("rods", "hold")),
            "cooled on reliefs": scenario(
                event("loss_of_offsite_power"),
                act("cooldown_rate", 200),
                act("cooldown_target", 250, at=60),
            ),
        },
        300,
    )


@pytest.mark.parametrize("power", [100, 65, 30])
def test_a_steady_plant_stays_within_a_fifth_of_a_per_cent_of_span_for_an_hour(hour, power):
    run = hour[power]
    for sensor in simulated_plant().plant.sensors:
        assert np.ptp(run[sensor.tag]) < 0.002 * (sensor.high - sensor.low), sensor.tag
    assert run["POWER_1"][0] == pytest.approx(power, abs=0.5)


def test_full_power_matches_the_reference_plant(hour):
    reference = {"THOT_A": 326, "TCOLD_A": 291, "SG_P_A": 6.6, "STEAM_FLOW_A": 516, "PZR_L_1": 60}
    reference |= {"RCS_P": 15.51, "GENERATOR_MW": 950, "CONDENSER_P": 7, "FEED_T": 226.7}
    assert {tag: hour[100][tag][-1] for tag in reference} == pytest.approx(reference, rel=0.003)


def test_the_plant_follows_the_fastest_planned_ramps(hour):
    run = hour["load changes"]
    assert run.trip is None
    assert abs(run["TAVG_ERROR"]).max() < 1.67
    assert (run["POWER_1"][1400], run["POWER_1"][3600]) == pytest.approx((30, 100), abs=2.5)


def test_the_tube_rupture_procedure_stops_the_leak_before_the_generator_overfills(hour):
    handled, ignored = hour["tube rupture, handled"], hour["tube rupture"]
    assert abs(handled["TUBE_LEAK_A"][1800:]).max() < 1
    assert handled["SG_FILL_A"].max() < 70
    assert handled["SUBCOOLING"][3600] > 10
    assert ignored["SG_FILL_A"][3600] == 100
    assert ignored["RELEASED"][3600] > 1000 > handled["RELEASED"][3600]


def test_bleed_and_feed_cools_a_plant_without_feed(hour):
    cooled, ignored = hour["bleed and feed"], hour["no feed"]
    assert 20 * 60 < first(ignored["SG_FILL_A"] < 0.5) < 45 * 60
    assert ignored["CET"][3600] > 340 > 280 > cooled["CET"][3600]
    assert ignored["SUBCOOLING"][3600] < 1 < 20 < cooled["SUBCOOLING"][3600]


def test_stopping_injection_uncovers_the_core_and_ends_the_run_of_that_plant_alone(hour):
    run = hour["loca, injection stopped"]
    assert "core is badly uncovered" in run.stop.reason
    end = int(run.stop.time) - START
    assert run["CET"][end - 1] > 649
    assert np.isnan(run["CET"][end:]).all()
    assert hour["loca"].stop is None
    assert hour["loca"]["CORE_UNCOVERED"].max() == 0


def test_one_failed_channel_trips_nothing(minutes):
    for case, run in minutes.items():
        if isinstance(case, tuple):
            assert run.steady("POWER_1", "RCS_P", "SG_L_B_1"), case
    assert minutes["two channels"].first_out == "high pressurizer pressure"


def test_a_failed_channel_misleads_its_controller_until_another_is_chosen(minutes):
    assert minutes["misled"]["SPRAY_VALVE"][10] == 100
    assert minutes["misled"].first_out == "low pressurizer pressure"
    for case in ("other channel", "repaired sensor"):
        assert minutes[case].trip is None
        assert minutes[case]["RCS_P"][300] > 15.3


def test_only_the_right_block_valve_ends_a_relief_valve_leak(minutes):
    assert minutes["blocked"]["RELIEF_FLOW"][25:].max() == 0
    assert minutes["blocked"].trip is None
    assert minutes["wrong block valve"].injection is not None
    assert minutes["safety valve"].injection is not None


def test_a_repair_ends_a_malfunction(minutes):
    assert minutes["repaired"]["BREAK_FLOW"][20] > 30
    assert minutes["repaired"]["BREAK_FLOW"][21:].max() == 0


def test_failed_automatic_actions_wait_for_the_operator(minutes):
    assert minutes["no automatic trip"].first("TRIP_DEMAND") < 5
    assert minutes["no automatic trip"].trip == 21
    assert minutes["atws"].trip == 91
    assert minutes["no injection"].injection == 151
    assert minutes["no auxiliary feed"].first("AFW_FLOW_A") == 151


def test_abnormal_events_can_be_ended_without_a_trip(minutes):
    assert minutes["letdown isolated"]["AUX_LEAK"][60:].max() == 0
    assert minutes["standby pump"].trip is None
    assert minutes["standby pump"]["SG_L_A_1"][300] == pytest.approx(50, abs=2)


def test_boration_cools_a_plant_whose_rods_are_held(minutes):
    assert minutes["borated"].change("BORON", 200) > 15
    assert minutes["borated"].change("TAVG", 200) < -1.5


def test_a_cooldown_uses_the_relief_valves_when_the_condenser_is_lost(minutes):
    run = minutes["cooled on reliefs"]
    assert run["SG_RELIEF_A"][300] > 30
    assert run["TCOLD_A"][300] < 285
