"""Where leaked reactor coolant goes, and what the radiation monitors make of it.

Activity is counted in kilograms of reactor coolant. The monitors' gains give plausible readings;
they are no basis for a dose.
"""

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.rows import lagged, per_loop, per_plant, positive, total

CONTAINMENT_BACKGROUND, CONTAINMENT_GAIN = 10.0, 2.0  # µSv/h, and per kg in the air
AUXILIARY_BACKGROUND, AUXILIARY_GAIN = 0.5, 0.5
SETTLING_SECONDS, VENTILATION_SECONDS = 1800.0, 300.0
STEAM_LINE_BACKGROUND = 0.2
NITROGEN_16_GAIN = 200.0  # µSv/h per kg/s at full power; it decays in seconds, so it ends at a trip
STEAM_LINE_GAIN = 0.01  # per kg in the generator
OFF_GAS_BACKGROUND, OFF_GAS_GAIN, OFF_GAS_SECONDS = 50.0, 2e4, 45.0  # cpm, and per kg/s
BLOWDOWN_BACKGROUND, BLOWDOWN_GAIN, BLOWDOWN_SECONDS = 100.0, 30.0, 180.0  # cpm, and per kg
CARRY_OVER = 0.01  # of the water's activity, kilogram for kilogram, leaves with steam
CLADDING_FAILS = 400.0  # K of superheat
CLEANED_SHARE = 0.05  # charging water has passed the demineralizers
AUXILIARY_SUMP_MASS = 200.0  # kg per % of level


class Radiation:
    def __init__(self, plants: int) -> None:
        self.released = per_plant(plants)
        self.auxiliary_sump_level = per_plant(plants, 10.0)
        self._in_containment = per_plant(plants)
        self._in_auxiliary_building = per_plant(plants)
        self._in_generators = per_loop(plants)
        self._nitrogen_16 = per_loop(plants)
        self._off_gas = per_plant(plants)
        self._blowdown = per_plant(plants)

    @property
    def containment(self) -> Floats:
        return CONTAINMENT_BACKGROUND + CONTAINMENT_GAIN * self._in_containment

    @property
    def auxiliary_building(self) -> Floats:
        return AUXILIARY_BACKGROUND + AUXILIARY_GAIN * self._in_auxiliary_building

    @property
    def steam_lines(self) -> Floats:
        lasting = STEAM_LINE_GAIN * self._in_generators
        shown: Floats = STEAM_LINE_BACKGROUND + NITROGEN_16_GAIN * self._nitrogen_16 + lasting
        return shown

    @property
    def off_gas(self) -> Floats:
        return OFF_GAS_BACKGROUND + OFF_GAS_GAIN * self._off_gas

    @property
    def blowdown(self) -> Floats:
        return BLOWDOWN_BACKGROUND + BLOWDOWN_GAIN * self._blowdown

    def leak_to_buildings(
        self, containment: Floats, superheat: Floats, letdown: Floats, charging: Floats
    ) -> None:
        failed_fuel = positive(superheat - CLADDING_FAILS)
        airborne = self._in_containment + containment * (1.0 + failed_fuel)
        self._in_containment = airborne * (1.0 - 1.0 / SETTLING_SECONDS)
        airborne = self._in_auxiliary_building + letdown + CLEANED_SHARE * charging
        self._in_auxiliary_building = airborne * (1.0 - 1.0 / VENTILATION_SECONDS)
        self.auxiliary_sump_level = (
            self.auxiliary_sump_level + (letdown + charging) / AUXILIARY_SUMP_MASS
        )

    def leak_to_steam(
        self,
        tube_leak: Floats,
        power: Floats,
        water_mass: Floats,
        to_header: Floats,
        vented: Floats,
        spilt: Floats,
    ) -> None:
        leak, to_header = positive(tube_leak), positive(to_header)
        self._nitrogen_16 = lagged(self._nitrogen_16, leak * power, 3.0)
        concentration = self._in_generators / water_mass
        escaping = concentration * (CARRY_OVER * vented + spilt)
        self._in_generators += leak - escaping - concentration * CARRY_OVER * to_header
        # Noble gases leave at once, with whatever steam there is.
        gas_per_steam = leak / (to_header + vented + 0.1)
        self.released = self.released + total(escaping + gas_per_steam * vented)
        self._off_gas = lagged(self._off_gas, total(gas_per_steam * to_header), OFF_GAS_SECONDS)
        self._blowdown = lagged(self._blowdown, total(self._in_generators), BLOWDOWN_SECONDS)
