"""Where the model's equations stop describing a plant."""

import numpy as np

from npp_console.plant.arrays import Bools
from npp_console.simulator.pwr3.reactor import HIGHEST_REACTIVITY
from npp_console.simulator.pwr3.unit import Unit

LARGEST_SUPERHEAT = 700.0  # K
HIGHEST_PRESSURE = 21.0  # MPa
HIGHEST_CONTAINMENT_PRESSURE = 1.0  # MPa
NUMERICAL_FAILURE = "the equations have no finite solution"


def breaches(unit: Unit) -> dict[str, Bools]:
    """Each reason to stop, and the plants for which it holds."""
    core, pressure = unit.core, unit.primary.pressure
    return {
        "the core is badly uncovered, and fuel damage is not modelled": (
            core.superheat > LARGEST_SUPERHEAT
        ),
        "reactor coolant pressure is near the critical point of water": pressure > HIGHEST_PRESSURE,
        "the reactor is close to prompt criticality": core.reactivity > HIGHEST_REACTIVITY,
        "containment pressure is twice its design value": (
            unit.containment.pressure > HIGHEST_CONTAINMENT_PRESSURE
        ),
        NUMERICAL_FAILURE: ~np.isfinite(pressure + core.power + unit.steam_lines.header_pressure),
    }
