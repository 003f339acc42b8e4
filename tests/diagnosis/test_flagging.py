from types import SimpleNamespace

import numpy as np
import pytest

from npp_console.diagnosis.controllers import Controllers
from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.flagging import FlagStage
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.signs import Signs
from npp_console.plant.definition import Sensor

DESIGN = Design(
    sensors=(Sensor(tag="level", name="Level", low=0, high=100),),
    step=10,
    caution=5,
    filter=Filter(seconds=20),
    events={"trip": ()},
)
VERDICTS = (*DESIGN.classes, "diagnosing")
NORMAL, TRIP, _ = np.eye(3) * 0.9997 + 0.0001
LOOPS = [Sensor(tag=tag, name=tag, low=0, high=100, family="Steam pressure") for tag in "ABCD"]


def stage_for(width=1, **changes):
    """A function that runs the stage from its start, and returns the flags."""
    design = Design(**DESIGN.model_dump() | changes)
    stage, controllers = FlagStage(design, np.full(len(design.sensors), width)), Controllers(design)

    def flags(health, classes, verdicts, blind):
        runs = blind.shape[1]
        steering, _ = controllers.advance(health.missing, None, controllers.start(runs))
        signs = Signs(SimpleNamespace(precedents=None), None, health, None, None)
        state = stage.start(runs)
        return stage.advance(health, steering, signs, classes, verdicts, blind, state)[1]

    return flags


def flags_in_an_event(stage, errors, consistency):
    """Of sensors that read this far from their estimates, beats × sensors, after a calm start."""
    errors = np.vstack([np.zeros((15, np.shape(errors)[1])), errors])[..., None]
    health = judged(np.where(errors, consistency, 1.0), despiked=0.5 + errors, reading=0.5 + errors)
    classes = np.repeat([NORMAL, TRIP], [15, len(errors) - 15], axis=0)[..., None]
    never = np.zeros((len(errors), 1), bool)
    return stage(health, classes, 0 * never, never)[-1, :, 0].tolist()


def lamp(tag):
    return Sensor(tag=tag, name=tag, low=0, high=1, states=("off", "on"))


def judged(consistency, **given):
    """By default, every reading is far from its estimate."""
    zero = np.zeros_like(consistency)
    usual = {"estimate": zero + 0.5, "missing": zero > 0}
    usual |= dict.fromkeys(("reading", "despiked", "noise", "peer"), zero)
    return SimpleNamespace(consistency=consistency, **usual | given)


@pytest.mark.parametrize(
    ("calm", "verdict", "blamed"),
    [(3, "unknown", False), (3, "diagnosing", True), (0, "diagnosing", False)],
)
def test_only_a_plain_failure_is_flagged_in_a_plant_that_is_not_understood(calm, verdict, blamed):
    given = np.tile([VERDICTS.index(name) for name in ("trip", verdict, verdict)], (6, 1))
    missing = np.tile([False, False, True], (6, 1, 1))
    health = judged(np.zeros((6, 1, 3)), missing=missing)
    stage, classes = stage_for(), np.tile(TRIP[:, None], (6, 1, 3))
    classes[:calm] = NORMAL[:, None]
    flags = stage(health, classes, given, np.zeros((6, 3), bool))
    assert flags[-1, 0].tolist() == [True, blamed, True]


@pytest.mark.parametrize(
    ("calm", "event", "wary"),
    [
        (5, 9, False),
        (14, 0, False),
        (120, 9, False),
        (9, 0, True),
        (1, 9, True),
        (120, 0, True),
        (5, 120, True),
    ],
)
def test_blame_needs_more_with_little_calm_to_go_by_or_after_a_long_spell(calm, event, wary):
    classes = np.repeat([NORMAL, TRIP], [calm, event], axis=0)[..., None]
    consistency, never = np.ones((len(classes), 1, 2)), np.zeros((len(classes), 2), bool)
    consistency[-5:] = 0.03, 0.001
    health = judged(consistency)
    stage = stage_for()
    flags = stage(health, classes.repeat(2, axis=2), 0 * never, never)
    assert flags[-1, 0].tolist() == [not wary, True]


@pytest.mark.parametrize(("calm", "blamed"), [(4, False), (8, True)])
def test_an_event_that_shows_within_seconds_had_no_calm_to_go_by(calm, blamed):
    classes = np.repeat([NORMAL, TRIP], [calm, 9], axis=0)[..., None]
    never = np.zeros((len(classes), 1), bool)
    consistency = np.full((len(classes), 1, 1), 0.03)
    health = judged(consistency)
    stage = stage_for(step=5)
    flags = stage(health, classes, 0 * never, never)
    assert flags[-1, 0, 0] == blamed


def test_indications_that_change_together_are_blamed_only_once_they_change_alone_or_go_blank():
    reading = np.zeros((21, 4, 4))
    reading[1:] = 1
    reading[:, 3, 1] = reading[10:, 0, 2] = 0
    missing = np.zeros((20, 4, 4), bool)
    missing[10:, 0, 3] = True
    consistency = np.ones((20, 4, 4))
    consistency[:, 0] = 0
    health = judged(consistency, reading=reading[1:], despiked=reading[:-1], missing=missing)
    stage, never = stage_for(sensors=[*map(lamp, "abcd")]), np.zeros((20, 4), bool)
    classes = np.tile(TRIP[:, None], (20, 1, 4))
    flags = stage(health, classes, 0 * never, never)
    assert flags[-1, 0].tolist() == [False, True, True, True]


def test_a_flag_is_cleared_after_minutes_of_agreement_but_not_between_two_swings():
    despiked = np.full((60, 1, 2), 0.5)
    despiked[:10] = 0.7
    despiked[::15, 0, 1] = 0.7
    health = judged(np.zeros((60, 1, 2)), despiked=despiked)
    stage, never = stage_for(), np.zeros((60, 2), bool)
    classes = np.tile(NORMAL[:, None], (60, 1, 2))
    flags = stage(health, classes, 0 * never, never)
    assert flags[[25, 27, 59], 0, 0].tolist() == [True, False, False]
    assert flags[3:, 0, 1].all()


@pytest.mark.parametrize(
    ("errors", "blamed"),
    [
        ([0.12, 0.1], [False, False]),
        ([0.12, 0], [True, False]),
        ([0.12, -0.1], [True, True]),
        ([0.12, 0.35], [True, True]),
        ([-0.12, 0, -0.1], [False, False, False]),
        ([0, 0, 0.12, 0.1], [False] * 4),
    ],
)
def test_like_loops_that_are_off_in_the_same_way_are_not_blamed(errors, blamed):
    stage = stage_for(sensors=LOOPS[: len(errors)])
    assert flags_in_an_event(stage, [errors] * 5, 0.001) == blamed


def test_a_flagged_loop_excuses_no_other():
    errors = [[0.12, 0]] * 5 + [[0.12, 0.12]] * 5
    assert flags_in_an_event(stage_for(sensors=LOOPS[:2]), errors, 0.001) == [True, True]


@pytest.mark.parametrize(
    ("width", "consistency", "blamed"), [(1, 0.04, True), (0.05, 0.04, False), (0.05, 0.01, True)]
)
def test_blame_needs_more_for_a_reading_that_load_hardly_moves(width, consistency, blamed):
    assert flags_in_an_event(stage_for(width), [[0.12]] * 5, consistency) == [blamed]


def test_a_steady_reading_that_steers_is_flagged_at_the_usual_level():
    sensors = [Sensor(tag=tag, name=tag, low=0, high=100, steers=tag == "a") for tag in "ab"]
    stage = stage_for(width=0.05, sensors=sensors)
    assert flags_in_an_event(stage, [[0.3, 0.3]] * 5, 0.04) == [True, False]


def test_a_reading_that_a_misled_controller_moves_is_not_blamed():
    level, flow, other = (Sensor(tag=tag, name=tag, low=0, high=100) for tag in "abc")
    sensors = [level.model_copy(update={"steers": True, "moves": ("b",)}), flow, other]
    misled = [[0.3, 0, 0]] * 5 + [[0.3, 0.3, 0.3]] * 5
    assert flags_in_an_event(stage_for(sensors=sensors), misled, 0.001) == [True, False, True]
    alone = [[0, 0.3, 0]] * 5
    assert flags_in_an_event(stage_for(sensors=sensors), alone, 0.001) == [False, True, False]


@pytest.mark.parametrize(("error", "blamed"), [(0.5, False), (-0.5, True)])
def test_a_demand_that_nothing_follows_is_blamed_only_for_being_off(error, blamed):
    stage = stage_for(sensors=[lamp("trip").model_copy(update={"demands": True})])
    assert flags_in_an_event(stage, [[error]] * 5, 0.001) == [blamed]
