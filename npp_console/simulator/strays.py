"""Controls worked at random, as a trainee might, so that no true reading surprises a model."""

from functools import cache

import numpy as np

from npp_console.plant.controls import Control, ControlValue
from npp_console.simulator.commands import Action, simulated_controls

_SECONDS_INTO_EVENT = (90, 700)
_SECONDS_BETWEEN = (3, 60)
_MOST_MOVES = 8
_TRIP_CHANCE = 0.75


def stray_actions(random: np.random.Generator, start: float) -> list[Action]:
    """Mostly a trip and then several moves; otherwise one move with the plant as it is."""
    time = start + int(random.integers(*_SECONDS_INTO_EVENT))
    actions, count = [], 1
    if random.random() < _TRIP_CHANCE:
        actions.append(Action(control="reactor_trip", at=time))
        count += int(random.integers(_MOST_MOVES))
    for number in random.choice(len(_workable()), count, replace=False):
        control = _workable()[number]
        time += int(random.integers(*_SECONDS_BETWEEN))
        actions.append(Action(control=control.id, value=_setting(control, random), at=time))
    return actions


@cache
def _workable() -> list[Control]:
    controls = simulated_controls().by_id.values()
    return [control for control in controls if control.kind != "button"]


def _setting(control: Control, random: np.random.Generator) -> ControlValue:
    """A switch starts in its first position. A valve is most often run to a stop."""
    if control.positions:
        return str(random.choice(control.positions[1:]))
    share = random.choice([0, 0, 1, random.random()])
    return float(np.interp(share, (0, 1), (control.low, control.high)))
