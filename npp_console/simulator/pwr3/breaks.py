"""Flow through holes."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.rows import constant, positive

STEAM_FLUX = constant(0.145)  # kg/s per cm² per MPa, choked
THROAT_PRESSURE_RATIO = constant(0.75)  # of the water's vapour pressure
DISCHARGE_COEFFICIENT = 0.61
_BERNOULLI = constant(DISCHARGE_COEFFICIENT * 1e-4 * (2 * 1e6) ** 0.5)  # for cm² and MPa


def water_flux(
    pressure: Floats, vapour_pressure: Floats, volume: Floats | float, outside: Floats
) -> Floats:
    """kg/s per cm² of water: Bernoulli's law as far as the throat, where it flashes.

    This is Burnell's form. It gives 5 to 8 at reactor conditions and 3 for saturation at 7 MPa.
    """
    throat = np.maximum(THROAT_PRESSURE_RATIO * vapour_pressure, outside)
    flux: Floats = _BERNOULLI * np.sqrt(positive(pressure - throat) / volume)
    return flux


def steam_flux(pressure: Floats, outside: Floats | float) -> Floats:
    """kg/s per cm²: Napier's rule for choked steam, falling to zero as the pressures meet."""
    return STEAM_FLUX * positive(pressure - outside)
