"""Each event shows the symptoms that a real plant would, in their order."""

import numpy as np
import pytest

from npp_console.plant.spans import Spans
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.events import EVENTS
from tests.simulator.plants import event, first, scenario, traces

SIZES = {
    "loca": (0.5, 10, 100, 1100),
    "sgtr": (0.01, 1.7, 3),
    "steam_break_inside": (10, 100, 1000, 1400),
    "steam_break_outside": (80, 1000, 1400),
    "porv_leak": (3, 100),
    "msiv_closure": (100,),
    "load_rejection": (50,),
    "circulating_water": (80,),
    "feed_line_break": (300,),
}
QUIET_CONTAINMENT = ("CTMT_RAD", "CTMT_P_1", "CTMT_HUMIDITY")
QUIET_SECONDARY = ("OFFGAS_RAD", "STEAM_RAD_A", "STEAM_RAD_B")


@pytest.fixture(scope="module")
def runs():
    cases = {}
    for name, spec in EVENTS.items():
        cases[name] = scenario(event(name))
        cases[name, "low power"] = scenario(event(name), power=30, core_age="late")
        for mode in spec.modes[1:]:
            cases[name, mode.id] = scenario(event(name, mode=mode.id))
        for size in SIZES.get(name, ()):
            cases[name, size] = scenario(event(name, size))
    cases["hot leg"] = scenario(event("loca", 100, mode="hot_leg"))
    cases["upstream break"] = scenario(event("steam_break_outside", 1000, location="B"))
    cases["slow leak"] = scenario(event("sgtr", 0.1, ramp=200, location="C"))
    return traces(cases, 900)


def test_no_event_leaves_the_valid_range(runs):
    assert {name: run.stop for name, run in runs.items() if run.stop} == {}


@pytest.mark.parametrize("name", EVENTS)
def test_a_default_event_shows_within_a_minute_at_any_power(runs, name):
    sensors = simulated_plant().plant.inputs
    for run in (runs[name], runs[name, "low power"]):
        shares = Spans(sensors).to_share(np.array([run[one.tag][:61] for one in sensors]).T)
        assert abs(shares - shares[0]).max() > 0.08


@pytest.mark.parametrize(
    ("case", "trip", "injection"),
    [
        (("loca", 10), 62, 71),
        (("loca", 100), 1, 7),
        (("loca", 1100), 1, 2),  # listed as 0, which samples at 1 Hz cannot show
        (("sgtr", 1.7), 53, 62),  # 10 cm², at 6 cm² for the two ends of a tube
        (("steam_break_inside", 1000), 5, 8),
    ],
)
def test_trip_and_injection_come_within_a_factor_of_three_of_another_simulator(
    runs, case, trip, injection
):
    assert trip / 3 <= runs[case].trip <= trip * 3
    assert injection / 3 <= runs[case].injection <= injection * 3


def test_steam_breaks_trip_as_in_another_simulator(runs):
    assert 5 / 3 <= runs["steam_break_outside", 1000].trip <= 5 * 3
    small = runs["steam_break_inside", 100]
    assert small.trip > 90
    assert 1 < small.change("POWER_1", 60) < 7


def test_charging_hides_a_small_leak(runs):
    run = runs["loca", 0.5]
    assert run.trip is None
    assert run["PZR_L_1"].min() > 56
    assert run.change("CHARGING_FLOW", 400) > 3
    assert run.change("VCT_L", 300) < -5
    assert run["CTMT_RAD"][60] > 10 * run["CTMT_RAD"][0]


def test_a_loca_loses_subcooling_and_contaminates_the_containment(runs):
    run = runs["loca"]
    assert run.change("PZR_L_1", 30) < -10
    assert run["CHARGING_FLOW"][25] > 9
    assert run.trip < run.injection
    assert run["SUBCOOLING"][300] < 1
    assert all(run.change(tag, 120) > 0 for tag in (*QUIET_CONTAINMENT, "SUMP_L"))
    assert run.steady(*QUIET_SECONDARY)
    assert 0 < run["RCS_P"][300] - run["SG_P_A"][300] < 0.3


def test_a_large_loca_calls_on_each_source_of_water_in_turn(runs):
    run = runs["loca", 1100]
    accumulators = first(run["ACCUMULATOR_P"] < 4.4)
    assert run.first("HIGH_HEAD_FLOW") < accumulators < run.first("LOW_HEAD_FLOW")
    assert run["CTMT_SPRAY_FLOW"][120] > 0
    assert run["CET"].max() < 371


def test_a_cold_leg_break_leaves_less_water_than_a_hot_leg_break(runs):
    assert runs["loca", 100]["VESSEL_L"].min() < runs["hot leg"]["VESSEL_L"].min() - 3


def test_a_tube_leak_shows_in_radiation_while_level_stays_on_program(runs):
    run = runs["sgtr", 0.01]
    line, off_gas, blowdown = (
        first(run[tag] > 30 * run[tag][0]) for tag in ("STEAM_RAD_A", "OFFGAS_RAD", "BLOWDOWN_RAD")
    )
    assert line < 5 < off_gas < 60 < blowdown
    assert run.steady(*QUIET_CONTAINMENT, "STEAM_RAD_B", "SG_L_A_1")
    assert run.change("CHARGING_FLOW", 300) > 0.25
    assert run.change("VCT_L", 600) < -1


def test_a_tube_rupture_trips_in_minutes_and_fills_its_generator(runs):
    run = runs["sgtr"]
    assert 180 < run.trip < 480
    assert run.injection is not None
    assert run["FEED_FLOW_A"][150] < run["FEED_FLOW_B"][150] - 20
    assert run["SG_L_A_1"][900] > run["SG_L_B_1"][900] + 15
    assert run["STEAM_RAD_A"][run.trip + 60] < run["STEAM_RAD_A"][run.trip] / 10
    assert run.steady(*QUIET_CONTAINMENT)


def test_a_malfunction_grows_over_its_ramp_at_its_location(runs):
    leak = runs["slow leak"]["TUBE_LEAK_C"]
    assert leak[100] == pytest.approx(leak[200] / 2, rel=0.03)
    assert leak[400] == pytest.approx(leak[200], rel=0.03)
    assert not runs["slow leak"]["TUBE_LEAK_A"].any()


def test_charging_faults_move_the_two_levels_oppositely(runs):
    lost, excess = runs["charging"], runs["charging", "valve_open"]
    assert lost.change("PZR_L_1", 300) < -2 < 2 < lost.change("VCT_L", 300)
    assert lost.change("LETDOWN_T", 60) > 40
    assert excess.change("VCT_L", 300) < -2 < 2 < excess.change("PZR_L_1", 300)
    assert lost.steady("AUX_RAD")
    assert runs["charging", "pump_trip"].change("SEAL_FLOW", 10) < -0.5
    assert runs["charging", "line_leak"].change("AUX_RAD", 60) > 1


def test_letdown_faults_move_letdown_flow_first(runs):
    lost, excess = runs["letdown"], runs["letdown", "valve_open"]
    assert lost.change("LETDOWN_FLOW", 2) < -2 < -0.1 < lost.change("CHARGING_FLOW", 2)
    assert lost.change("PZR_L_1", 120) > 0.5
    assert lost.change("CHARGING_FLOW", 200) < -1
    assert lost.change("VCT_L", 200) < -1 < 1 < excess.change("VCT_L", 200)
    assert lost.steady("AUX_RAD")


def test_a_letdown_line_break_shows_only_in_the_auxiliary_building(runs):
    run = runs["letdown_line_break"]
    assert run.change("LETDOWN_FLOW", 5) < -2
    assert run.change("VCT_L", 200) < -5
    assert run.change("AUX_RAD", 60) > 50
    assert run.change("AUX_SUMP_L", 300) > 5
    assert run.steady(*QUIET_CONTAINMENT, *QUIET_SECONDARY)


def test_condensate_faults(runs):
    pumps = runs["condensate"]
    assert pumps.change("FEED_SUCTION_P", 15) < -1
    assert pumps.change("FEED_VALVE_A", 15) > 10
    assert pumps["SG_L_A_1"][30] == pytest.approx(pumps["SG_L_C_1"][30])
    assert pumps.change("SG_L_A_1", 30) < -5
    assert abs(pumps.change("STEAM_FLOW_A", 10)) < 5
    bypass = runs["condensate", "heater_bypass"]
    assert bypass.change("FEED_T", 200) < -20
    assert bypass.change("POWER_1", 200) > 2
    air = runs["condensate", "air_leak"]
    assert air.change("CONDENSER_P", 200) > 5
    assert air.steady("CW_FLOW")
    assert runs["condensate", "hotwell_level"].change("HOTWELL_L", 200) < -10


def test_output_falls_at_steady_power_when_circulating_water_is_lost(runs):
    run = runs["circulating_water"]
    assert run.change("CW_RISE", 120) > 8
    assert run.change("GENERATOR_MW", 120) < -30
    assert run.steady("POWER_1")
    severe = runs["circulating_water", 80]
    assert severe.first_out == "turbine trip"
    assert severe["SG_RELIEF_A"].max() > 0
    assert runs["circulating_water", "tube_leak"].change("CONDUCTIVITY", 60) > 1


def test_a_leaking_relief_valve_warms_its_tailpipe_and_tank(runs):
    run = runs["porv_leak", 3]
    assert 105 < run["TAILPIPE_T"][60] < 140
    assert run.change("HEATERS", 120) > 150
    assert all(run.change(tag, 300) > 0 for tag in ("PRT_T", "PRT_L", "PRT_P", "CHARGING_FLOW"))
    assert not run["PORV_1"].any()


def test_level_rises_as_pressure_falls_with_a_relief_valve_stuck_open(runs):
    run = runs["porv_leak", 100]
    assert run["PZR_L_1"][500] > 95
    assert run["RCS_P"][500] < 9
    assert run["PORV_1"][5] == 1
    assert not runs["porv_leak", "shown_shut"]["PORV_1"].any()


def test_an_open_spray_valve_leaves_the_relief_tank_quiet(runs):
    run = runs["spray_valve_open"]
    assert run.change("RCS_P", 200) < -0.7
    assert run["HEATERS"][200] > 1300
    assert run["TAILPIPE_T"][300] == run["TAILPIPE_T"][0]


def test_loops_move_oppositely_when_an_isolation_valve_closes(runs):
    run = runs["msiv_closure"]
    assert run.change("STEAM_FLOW_A", 15) < -50 < 25 < run.change("STEAM_FLOW_B", 15)
    assert run.change("SG_P_B", 15) < 0 < run.change("SG_P_A", 15)
    assert run.change("SG_L_A_1", 10) < -3
    assert run.change("TCOLD_A", 30) > 2
    assert runs["msiv_closure", 100].trip < 30
    assert runs["msiv_closure", 100]["SG_RELIEF_A"].max() > 0


def test_power_rises_on_a_steam_leak(runs):
    run = runs["steam_break_outside", 80]
    assert run.change("POWER_1", 200) > 3
    assert run.change("TAVG", 200) < -0.5
    # At full power the rod stop holds the rods.
    assert runs["steam_break_outside", "low power"].change("ROD_POS", 200) > 5
    assert run.change("GENERATOR_MW", 200) < 1
    assert run.change("HOTWELL_L", 200) < -2
    assert run.steady(*QUIET_CONTAINMENT, *QUIET_SECONDARY)


def test_a_steam_break_inside_blows_one_generator_dry_and_adds_subcooling(runs):
    run = runs["steam_break_inside", 1000]
    assert run.change("SG_L_A_1", 5) > 2
    assert run["SG_P_A"][400] < 0.5 < 4 < run["SG_P_B"][400]
    assert run["SUBCOOLING"][600] > 50
    assert run["CTMT_P_1"].max() > 0.2
    assert run.steady("CTMT_RAD")
    assert run["MSIV_B"][30] == 0
    assert run["PZR_L_1"].min() < 10 < 60 < run["PZR_L_1"][900]


def test_isolation_ends_a_header_break_but_not_one_ahead_of_the_valves(runs):
    header, upstream = runs["steam_break_outside", 1000], runs["upstream break"]
    assert header["SG_P_B"][200] > 6
    assert upstream["SG_P_B"][200] < 1 < 4 < upstream["SG_P_A"][200]
    assert upstream.steady(*QUIET_CONTAINMENT)


def test_a_feed_line_break_takes_level_before_pressure(runs):
    run = runs["feed_line_break", 300]
    assert first(run["SG_L_A_1"] < 17) < first(run["SG_P_A"] < 6)
    assert run["FEED_VALVE_A"][run.trip - 1] > run["FEED_VALVE_B"][run.trip - 1]
    assert run.change("TAVG", run.trip) > 0
    assert run["SG_P_A"][600] < 1


def test_loss_of_feedwater(runs):
    total, main = runs["loss_of_feedwater"], runs["loss_of_feedwater", "main_feed"]
    assert 20 <= total.trip <= 60
    assert total.first_out == "low steam generator level"
    assert not total["AFW_FLOW_A"].any()
    assert total["SG_P_A"][900] > 7
    assert total["SG_WIDE_A"][900] < 10 < 30 < main["SG_WIDE_A"][900]
    assert total.change("FEED_SUCTION_P", 15) > 0


def test_a_trip_settles_at_no_load_without_injection(runs):
    run = runs["reactor_trip"]
    assert run["POWER_1"][10] < 5
    assert run["SG_L_A_1"].min() < 17
    assert run["AFW_FLOW_A"][120] > 0
    assert 13.3 < run["RCS_P"].min() < 14.5 < run["RCS_P"][900]
    assert (run["TAVG"][900], run["PZR_L_1"][900]) == pytest.approx((292, 25), abs=1)
    assert run["SG_P_A"][900] == pytest.approx(7.6, abs=0.1)
    assert run["STARTUP_RATE"][500] == pytest.approx(-1 / 3, abs=0.03)
    assert run.injection is None


def test_only_the_first_out_tells_a_turbine_trip_from_a_reactor_trip(runs):
    assert runs["turbine_trip"].trip == 1
    assert runs["turbine_trip"]["TRIP_BY_TURBINE"][1] == 1
    assert not runs["reactor_trip"]["TRIP_BY_TURBINE"].any()
    assert runs["turbine_trip", "low power"].trip is None


def test_rod_withdrawal_takes_temperature_above_its_program(runs):
    run = runs["rod_withdrawal"]
    assert all(run.change(tag, 30) > 0 for tag in ("ROD_POS", "POWER_1", "PZR_L_1", "RCS_P"))
    assert run["TAVG_ERROR"][100] > 1.7
    assert run.first_out == "overtemperature ΔT"


def test_rod_insertion_lowers_power_first(runs):
    bank, drop = runs["rod_insertion"], runs["rod_insertion", "drop"]
    assert all(bank.change(tag, 40) < 0 for tag in ("POWER_1", "TAVG", "RCS_P", "SG_P_A"))
    assert drop.change("POWER_1", 2) < -10 < -2 < drop.change("POWER_1", 300)
    assert drop["ROD_BOTTOM"][2] == 1
    assert drop.trip is None


def test_rods_step_in_against_a_dilution(runs):
    run = runs["boron_dilution"]
    assert run["MAKEUP_FLOW"][5] > 0
    assert run.change("ROD_POS", 900) < -5
    assert run["TAVG_ERROR"][900] > 0.3


def test_the_plant_rides_out_a_loss_of_half_its_load(runs):
    run = runs["load_rejection", 50]
    assert run.trip is None
    assert not run["TURBINE_TRIP"].any()
    assert run.change("SG_L_A_1", 8) < -2
    assert all(run.change(tag, 10) > 0 for tag in ("SG_P_A", "TAVG", "PZR_L_1", "STEAM_DUMP"))
    assert run["POWER_1"][900] == pytest.approx(50, abs=3)


def test_a_stopped_loop_coasts_down_and_then_flows_backwards(runs):
    coasting, locked = runs["rcp_trip"], runs["rcp_trip", "locked_rotor"]
    assert 6 <= first(coasting["FLOW_A"] < 50) <= 12
    assert first(locked["FLOW_A"] < 50) <= 2
    assert locked.trip <= 2
    assert locked["RCS_P"].max() > 15.9
    assert coasting["FLOW_A"][:60].min() < 5 < 20 < coasting["FLOW_A"][200]
    assert coasting["THOT_A"][200] < coasting["TCOLD_A"][200]


def test_natural_circulation_follows_a_loss_of_offsite_power(runs):
    run = runs["loss_of_offsite_power"]
    assert 8 <= first(run["BUS_A"][1:] > 0) <= 12
    assert 3 < run["FLOW_A"][600] < 5
    assert 15 < run["THOT_A"][600] - run["TCOLD_A"][600] < 30
    assert not run["STEAM_DUMP"].any()
    blackout = runs["loss_of_offsite_power", "blackout"]
    assert blackout["BUS_A"][900] == 0
    assert blackout["AFW_FLOW_A"][120] > 0
    assert blackout["BREAK_FLOW"][120] > 1


def test_feedback_lowers_power_when_the_rods_stay_out(runs):
    run = runs["atws", "loss_of_feed"]
    assert run["TRIP_DEMAND"][1] == 1
    assert run.trip is None
    assert run["POWER_1"][30] > 50 > 15 > run["POWER_1"][200]
    assert run["RELIEF_FLOW"].max() > 25
    assert runs["atws"]["POWER_1"][900] > 5
