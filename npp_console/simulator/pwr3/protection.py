"""Reactor protection, safeguards signals and electrical power.

Setpoints come from the plant's setpoints.toml. Each is voted over three channels; where only one
is shown in the control room, the other two are taken to be sound.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.setpoints import load_setpoints
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.programs import (
    FULL_LOAD_TEMPERATURE,
    NO_LOAD_TEMPERATURE,
    NORMAL_PRESSURE,
)
from npp_console.simulator.pwr3.rows import Rows, lagged, latches, middle, per_plant

RATE_SECONDS = 2.0
FLUX_RATE_LIMIT = 5.0  # % above the flux of the last two seconds
RATED_RISE = 35.0  # K across the core
OVERPOWER_RISE = 1.09
OVERTEMPERATURE_RISE, PER_KELVIN, PER_MPA = 1.2, -0.026, 0.1
TURBINE_TRIP_PERMISSIVE = 50.0  # % power, above which a turbine trip trips the reactor
FEED_ISOLATION_TEMPERATURE = 295.6
DIESEL_SECONDS = 10.0

# The first-out lamp's words for the setpoints that trip the reactor, by the start of their ids.
FIRST_OUT_OF_SETPOINT = {
    "flux_high": "high flux",
    "pressure_high": "high pressurizer pressure",
    "pressure_low": "low pressurizer pressure",
    "level_high": "high pressurizer level",
    "flow_low": "low coolant flow",
    "sg_level_low": "low steam generator level",
}


class _Bistables(NamedTuple):
    """The setpoints as arrays: channels × setpoints × plants."""

    rows: Ints
    """In the readings, followed by the true values."""
    signs: Floats
    limits: Floats
    leads: Floats
    votes: Ints
    ids: tuple[str, ...]
    actions: tuple[str, ...]
    wiring: Floats
    """Actions × setpoints."""


@cache
def _bistables() -> _Bistables:
    folder = simulated_plant()
    tags, setpoints = folder.plant.tags, load_setpoints(folder).setpoints
    rows = []
    for setpoint in setpoints:
        shown = [tags.index(tag) for tag in setpoint.tags]
        rows.append(shown + [len(tags) + shown[0]] * (3 - len(shown)))
    signs = np.array([[1.0 if point.direction == "high" else -1.0] for point in setpoints])
    actions = tuple(sorted({action for point in setpoints for action in point.actions}))
    return _Bistables(
        rows=np.array(rows).T,
        signs=signs,
        limits=signs * [[point.value] for point in setpoints],
        leads=np.array([[point.lead / RATE_SECONDS] for point in setpoints]),
        votes=np.array([[max(point.votes, 2)] for point in setpoints]),
        ids=tuple(point.id for point in setpoints),
        actions=actions,
        wiring=np.array(
            [[action in point.actions for point in setpoints] for action in actions], np.float32
        ),
    )


@cache
def first_out_code(cause: str) -> int:
    return simulated_plant().plant.sensor_by_tag["FIRST_OUT"].states.index(cause)


class Protection:
    def __init__(self, plants: int) -> None:
        self.trip_demanded = latches(plants)
        self.breakers_open = latches(plants)
        self.first_out = per_plant(plants)
        self.turbine_tripped = latches(plants)
        self.injection = latches(plants)
        self.injection_started = latches(plants)
        """Stays set after the signal is reset."""
        self.steam_isolation = latches(plants)
        self.feed_isolation = latches(plants)
        self.auxiliary_feed = latches(plants)
        self.containment_spray = latches(plants)
        self.rod_stop = latches(plants)
        self.relief = latches(plants)
        self.level_low = latches(plants)
        self.dump_block = latches(plants)
        self.cooling_down = latches(plants)
        self.offsite_power = ~latches(plants)
        self.emergency_power = ~latches(plants)
        self.average_temperature = per_plant(plants)
        """The median of the three loops' readings."""

        self._injection_blocked = latches(plants)
        self._feed_isolation_reset = latches(plants)
        self._diesels_called = latches(plants)
        self._diesel_seconds = per_plant(plants)
        self._recent_channels: Floats | None = None

    def scan(
        self, readings: Rows, truth: Rows, panel: Panel, defects: Defects, feed_pumps: Bools
    ) -> None:
        works = defects.absent
        self._supply_power(panel, defects)
        self.cooling_down = panel["cooldown_target"] < NO_LOAD_TEMPERATURE
        voted, flux_jump = self._vote(readings, truth)
        bistables = _bistables()
        called = dict(zip(bistables.actions, (bistables.wiring @ voted) > 0, strict=True))
        self.rod_stop, self.relief = called["rod_stop"], called["relief"]
        self.level_low, self.dump_block = called["letdown_isolation"], called["dump_block"]

        self._actuate_injection(panel, called["safety_injection"] & works("safety_injection"))
        tripped = self.turbine_tripped | defects.present("turbine_fault")
        self.turbine_tripped = tripped | panel.moved("turbine_trip")
        self._trip_reactor(readings, panel, defects, voted, flux_jump, called["reactor_trip"])
        automatic = (called["turbine_trip"] | self.breakers_open) & works("turbine_trip")
        self.turbine_tripped = self.turbine_tripped | automatic

        self.steam_isolation = called["steam_isolation"] & works("steam_isolation")
        automatic = called["containment_spray"] & works("containment_spray")
        self.containment_spray = self.containment_spray | automatic
        self._isolate_feed(panel, called["feed_isolation"], works("feed_isolation"))
        needed = called["auxiliary_feed"] | self.injection | ~(self.offsite_power & feed_pumps)
        self.auxiliary_feed = self.auxiliary_feed | (needed & works("auxiliary_feed"))

    def _actuate_injection(self, panel: Panel, automatic: Bools) -> None:
        """A reset also blocks the automatic signal; the button always works."""
        reset = panel.moved("si_reset")
        self._injection_blocked = self._injection_blocked | reset
        actuated = (automatic & ~self._injection_blocked) | panel.moved("safety_injection")
        self.injection = (self.injection & ~reset) | actuated
        self.injection_started = self.injection_started | self.injection

    def _isolate_feed(self, panel: Panel, high_level: Bools, works: Bools) -> None:
        reset = panel.moved("feed_isolation_reset")
        self._feed_isolation_reset = self._feed_isolation_reset | reset
        cooled = self.breakers_open & (self.average_temperature < FEED_ISOLATION_TEMPERATURE)
        needed = high_level | self.injection | (cooled & ~self._feed_isolation_reset)
        self.feed_isolation = (self.feed_isolation & ~reset) | (needed & works)

    def _supply_power(self, panel: Panel, defects: Defects) -> None:
        self.offsite_power = defects.absent("grid_lost")
        automatic = ~self.offsite_power & defects.absent("diesel_start")
        self._diesels_called = self._diesels_called | automatic | panel.moved("start_diesels")
        running = self._diesels_called & defects.absent("diesels_lost")
        self._diesel_seconds = (self._diesel_seconds + 1.0) * running
        self.emergency_power = self.offsite_power | (self._diesel_seconds > DIESEL_SECONDS)

    def _vote(self, readings: Rows, truth: Rows) -> tuple[Bools, Bools]:
        """Which setpoints are passed, and whether the flux has jumped."""
        bistables = _bistables()
        channels = np.concatenate([readings.values, truth.values]).take(bistables.rows, axis=0)
        recent = channels if self._recent_channels is None else self._recent_channels
        self._recent_channels = lagged(recent, channels, RATE_SECONDS)
        change = channels - self._recent_channels
        passed = (channels + bistables.leads * change) * bistables.signs > bistables.limits
        voted: Bools = np.add.reduce(passed, dtype=np.int8) >= bistables.votes
        # A deliberate cooldown blocks the low steam pressure signal.
        voted[bistables.ids.index("steam_pressure_low")] &= ~self.cooling_down
        return voted, middle(change[:, bistables.ids.index("flux_high")]) > FLUX_RATE_LIMIT

    def _trip_reactor(
        self,
        readings: Rows,
        panel: Panel,
        defects: Defects,
        voted: Bools,
        flux_jump: Bools,
        by_setpoint: Bools,
    ) -> None:
        hot, cold = readings["THOT"], readings["TCOLD"]
        average, rise = 0.5 * (hot + cold), (hot - cold) / RATED_RISE
        self.average_temperature = middle(average)
        allowed = OVERTEMPERATURE_RISE + PER_KELVIN * (average - FULL_LOAD_TEMPERATURE)
        allowed = allowed + PER_MPA * (middle(readings["PZR_P"]) - NORMAL_PRESSURE)
        at_power = middle(readings["POWER"]) > TURBINE_TRIP_PERMISSIVE
        causes = {
            "manual": panel.moved("reactor_trip") | panel.moved("open_trip_breakers"),
            "protection system fault": defects.present("spurious_trip"),
            "loss of power": ~self.offsite_power,
            "turbine trip": self.turbine_tripped & at_power,
            "safety injection": self.injection,
            "flux rate": flux_jump,
            "overtemperature ΔT": middle(rise - allowed) > 0.0,
            "overpower ΔT": middle(rise) > OVERPOWER_RISE,
        }
        demanded = np.logical_or.reduce([by_setpoint, *causes.values()])
        first = demanded & ~self.trip_demanded
        if first.any():
            self._latch_first_out(first, causes, voted)
        self.trip_demanded = self.trip_demanded | demanded
        called = (self.trip_demanded & defects.absent("reactor_trip")) | causes["manual"]
        # Without the grid the rod drives lose their power, whatever the breakers do.
        by_force = panel.moved("open_trip_breakers") | ~self.offsite_power
        opened = (called & defects.absent("trip_breakers")) | by_force
        self.breakers_open = self.breakers_open | opened

    def _latch_first_out(self, first: Bools, causes: dict[str, Bools], voted: Bools) -> None:
        found = list(causes.items())
        for name, passed in zip(_bistables().ids, voted, strict=True):
            stem = name.removesuffix("_a").removesuffix("_b").removesuffix("_c")
            if stem in FIRST_OUT_OF_SETPOINT:
                found.append((FIRST_OUT_OF_SETPOINT[stem], passed))
        for cause, present in reversed(found):
            self.first_out[first & present] = first_out_code(cause)
