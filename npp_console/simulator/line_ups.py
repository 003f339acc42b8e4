"""What an operator may do to a plant at power that is no malfunction, and that none imitates.

Other controls do what a malfunction does, so no reading can tell the operator from the fault.
"""

from typing import NamedTuple

import numpy as np

from npp_console.simulator.commands import Action, simulated_controls
from npp_console.simulator.events import LOOPS

_MOST_LINE_UPS = 3
_SECONDS_AFTER_START = 400
_UNDONE_CHANCE = 0.5
_SHORTEST_SECONDS = 30


class LineUp(NamedTuple):
    """A routine change of equipment, after which the plant is still running normally."""

    control: str
    position: str
    hides: tuple[str, ...] = ()
    """Events that it would cure or mask, and with which it is therefore not drawn."""
    longest_seconds: int | None = None
    """If it must be undone."""


LINE_UPS = (
    LineUp("heaters", "on", ("spray_valve_open",)),
    LineUp("heaters", "off"),
    LineUp("block_valve_1", "shut", ("porv_leak",)),
    LineUp("excess_letdown", "open", ("charging", "letdown")),
    LineUp("makeup", "borate", ("boron_dilution",), longest_seconds=300),
    LineUp("standby_condensate_pump", "run", ("condensate",)),
    LineUp("standby_circulating_pump", "run", ("circulating_water",)),
)

UPSETS: tuple[tuple[str, str | None], ...] = (
    ("auxiliary_spray", "on"),
    ("makeup", "emergency_borate"),
    ("high_head_pumps", "one"),
    ("high_head_pumps", "two"),
    ("containment_spray", "run"),
    *((f"feed_valve_{loop.lower()}", None) for loop in LOOPS),
    *((f"main_feed_{loop.lower()}", "shut") for loop in LOOPS),
)
"""These leave the plant neither normal nor in any event. A valve takes an opening instead."""
_FAR_OPENINGS = ((0, 10), (90, 100))
"""Per cent. Between them, a feed valve may be about where its controller had it."""


def draw_line_ups(random: np.random.Generator, event: str, start: float) -> list[Action]:
    """They come before or after `start`, so that they say nothing of whether an event follows."""
    allowed = [line_up for line_up in LINE_UPS if event not in line_up.hides]
    drawn = (allowed[i] for i in random.choice(len(allowed), random.integers(_MOST_LINE_UPS) + 1))
    actions = []
    for control, position, _, longest in {line_up.control: line_up for line_up in drawn}.values():
        at = int(random.integers(_SHORTEST_SECONDS, int(start) + _SECONDS_AFTER_START))
        actions.append(Action(control=control, value=position, at=at))
        if longest or random.random() < _UNDONE_CHANCE:
            until = at + int(
                random.integers(_SHORTEST_SECONDS, longest or 2 * _SECONDS_AFTER_START)
            )
            usual = simulated_controls().by_id[control].positions[0]
            actions.append(Action(control=control, value=usual, at=until))
    return actions


def draw_upset(random: np.random.Generator, at: float) -> Action:
    control, position = UPSETS[random.integers(len(UPSETS))]
    opening = float(round(random.uniform(*random.choice(_FAR_OPENINGS))))
    return Action(control=control, value=position or opening, at=at)


def is_line_up(action: Action) -> bool:
    return any((action.control, action.value) == line_up[:2] for line_up in LINE_UPS)


def is_upset(action: Action) -> bool:
    return (action.control, action.value) in UPSETS or (action.control, None) in UPSETS
