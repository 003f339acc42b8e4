"""What a competent crew might do about each event, with the pauses and omissions of people.

These scripts make training data, so that a correct response is not taken for a new event. They
follow the outline of the procedures and are no substitute for them.
"""

from collections.abc import Callable

import numpy as np

from npp_console.plant.controls import ControlValue
from npp_console.simulator.commands import Action, Command, FailedSensor, LoadChange, Malfunction
from npp_console.simulator.events import LOOPS

Move = tuple[str, ControlValue]

TRIPPED = "TRIP_BREAKERS"
LOSING_LEVEL = "PZR_L_1 < 25 and not TRIP_BREAKERS"
INJECTION_NOT_NEEDED = "SI_SIGNAL and held(SUBCOOLING > 20 and PZR_L_1 > 20 and RCS_P > 13, 60)"
PUMP_CRITERION = "HIGH_HEAD_FLOW > 5 and RCS_P < 9.4 and SUBCOOLING < 15"
OVERCOOLED = "TRIP_BREAKERS and TAVG < 287"
COOLED_FOR_TUBE_RUPTURE = "TAVG < 266"

TRIP: Move = ("reactor_trip", None)
END_INJECTION: tuple[Move, ...] = (("si_reset", None), ("high_head_pumps", "stop"))
SHUT_MSIVS = tuple((f"msiv_{loop.lower()}", "shut") for loop in LOOPS)
STOP_PUMPS = tuple((f"rcp_{loop.lower()}", "stop") for loop in LOOPS)

# For each automatic action that can fail: when the crew would notice, and what they do by hand.
_BY_HAND: dict[str, tuple[str, tuple[Move, ...]]] = {
    "reactor_trip": ("TRIP_DEMAND", (TRIP,)),
    "trip_breakers": ("TRIP_DEMAND", (TRIP, ("rods", "in"), ("open_trip_breakers", None))),
    "turbine_trip": (TRIPPED, (("turbine_trip", None),)),
    "safety_injection": ("RCS_P < 12.4 or CTMT_P_1 > 0.136", (("safety_injection", None),)),
    "low_head_start": ("SI_SIGNAL", (("low_head_pumps", "run"),)),
    "auxiliary_feed": (TRIPPED, (("afw_motor_pumps", "run"),)),
    "steam_isolation": ("HEADER_P < 4.1", SHUT_MSIVS),
    "feed_isolation": (TRIPPED, (("main_feed_pumps", "stop"),)),
    "containment_spray": ("CTMT_P_1 > 0.26", (("containment_spray", "run"),)),
    "diesel_start": ("not BUS_A", (("start_diesels", None),)),
    "steam_dump": (TRIPPED, (("steam_dump", 5),)),
}


class Crew:
    def __init__(self, random: np.random.Generator, power: float) -> None:
        self.commands: list[Command] = []
        self._random, self._power = random, power
        self._noticed = 0.0

    def respond(self, malfunction: Malfunction) -> None:
        self._noticed = malfunction.at + self._seconds(30, 300)
        response = _RESPONSES.get(malfunction.event)
        if response:
            response(self, malfunction)
        if self.maybe(0.25):
            self.do(TRIP, after=(30, 400))
        self.do(*STOP_PUMPS, when=PUMP_CRITERION, chance=0.8)
        self.do(*END_INJECTION, ("letdown", "open"), when=INJECTION_NOT_NEEDED, chance=0.8)
        self.do(("makeup", "borate"), when=TRIPPED, after=(60, 600), chance=0.3)
        self.do(("afw_turbine_pump", "stop"), when=OVERCOOLED, chance=0.3)
        if self.maybe(0.25):
            self.cool_down(to=200, rate=50, when=TRIPPED, after=(400, 1500))

    def back_up(self, system: str) -> None:
        when, moves = _BY_HAND[system]
        self._noticed = 0.0
        self.do(*moves, when=when, after=(5, 90))

    def change_channel(self, fault: FailedSensor, selector: str) -> None:
        self._noticed = fault.at
        self.do((selector, str(self._random.choice(["2", "3"]))), after=(10, 150))

    def maybe(self, chance: float) -> bool:
        return self._random.random() < chance

    def do(
        self,
        *moves: Move,
        when: str | None = None,
        after: tuple[float, float] = (10, 90),
        chance: float = 1.0,
    ) -> None:
        """Works the controls in turn, some time after the crew has noticed and `when` holds."""
        if not self.maybe(chance):
            return
        delay = self._seconds(*after)
        for control, value in moves:
            action = Action(control=control, value=value, at=self._noticed, when=when, delay=delay)
            self.commands.append(action)
            delay += self._seconds(2, 12)

    def reduce_load(self, chance: float) -> None:
        if self.maybe(chance):
            target = round(max(self._power * self._random.uniform(0.4, 0.9), 20))
            rate = round(self._random.uniform(2, 10), 1)
            self.commands.append(LoadChange(to=target, rate=rate, at=self._noticed))
            self.do(("makeup", "borate"), chance=0.4)

    def cool_down(self, to: float, rate: float, when: str, after: tuple[float, float]) -> None:
        self.do(("cooldown_rate", rate), ("cooldown_target", to), when=when, after=after)

    def _seconds(self, least: float, most: float) -> float:
        return float(round(self._random.uniform(least, most)))


def _loop_of(malfunction: Malfunction) -> str:
    return (malfunction.chosen_location or LOOPS[0]).lower()


def _hold_inventory(crew: Crew) -> None:
    crew.do(("charging", 100), chance=0.4)
    crew.do(("letdown", "shut"), chance=0.6)
    crew.do(TRIP, ("safety_injection", None), when=LOSING_LEVEL, chance=0.8)


def _coolant_leak(crew: Crew, malfunction: Malfunction) -> None:
    _hold_inventory(crew)
    crew.reduce_load(chance=0.3)
    crew.do(("injection_source", "sump"), when="RWST_L < 25")
    if crew.maybe(0.5):
        crew.cool_down(to=180, rate=50, when="SI_SIGNAL", after=(300, 900))


def _tube_rupture(crew: Crew, malfunction: Malfunction) -> None:
    loop = _loop_of(malfunction)
    _hold_inventory(crew)
    crew.reduce_load(chance=0.5)
    crew.do(
        (f"sg_relief_setpoint_{loop}", 8.1),
        (f"msiv_{loop}", "shut"),
        (f"afw_valve_{loop}", 0),
        (f"main_feed_{loop}", "shut"),
        when=TRIPPED,
        after=(90, 240),
    )
    crew.cool_down(to=260, rate=400, when="SI_SIGNAL", after=(300, 480))
    crew.do(("spray", 100), ("heaters", "off"), when=COOLED_FOR_TUBE_RUPTURE)
    equalised = f"{COOLED_FOR_TUBE_RUPTURE} and (RCS_P < SG_P_{loop.upper()} + 0.5 or PZR_L_1 > 60)"
    crew.do(*END_INJECTION, ("spray", 0), ("charging", 10), when=equalised, after=(5, 30))


def _secondary_break(crew: Crew, malfunction: Malfunction) -> None:
    loop, mode = _loop_of(malfunction), malfunction.chosen_mode
    crew.reduce_load(chance=0.5)
    if mode.id == "relief_valve" and crew.maybe(0.7):
        crew.do((f"sg_relief_block_{loop}", "shut"))
        return
    crew.do(TRIP, after=(20, 300), chance=0.4)
    crew.do(*SHUT_MSIVS, when=TRIPPED, after=(20, 180))
    if mode.locations:
        crew.do(
            (f"main_feed_{loop}", "shut"), (f"afw_valve_{loop}", 0), when=TRIPPED, after=(90, 400)
        )


def _loss_of_feedwater(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("standby_feed_pump", "run"), after=(0, 20), chance=0.4)
    crew.reduce_load(chance=0.4)
    if malfunction.chosen_mode.id == "all_feed":
        crew.do(*STOP_PUMPS, when=TRIPPED, after=(120, 400), chance=0.7)
        bleed = (("safety_injection", None), ("porv_1", "open"), ("porv_2", "open"))
        crew.do(*bleed, when="SG_WIDE_A < 15", chance=0.8)


def _charging(crew: Crew, malfunction: Malfunction) -> None:
    mode = malfunction.chosen_mode.id
    if mode == "pump_trip" and crew.maybe(0.7):
        crew.do(("standby_charging_pump", "run"))
        return
    crew.do(("letdown", "shut"), ("charging_line", "shut"), chance=0.8)
    crew.do(("excess_letdown", "open"), after=(120, 300), chance=0.5)


def _letdown(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("letdown", "shut"), ("charging", 0), chance=0.9)
    crew.do(("excess_letdown", "open"), after=(120, 300), chance=0.6)


def _condensate(crew: Crew, malfunction: Malfunction) -> None:
    spare = "standby_air_ejector" if malfunction.mode == "air_leak" else "standby_condensate_pump"
    crew.do((spare, "run"), after=(0, 40), chance=0.7)
    crew.reduce_load(chance=0.7)


def _circulating_water(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("standby_circulating_pump", "run"), chance=0.6)
    crew.do(("standby_air_ejector", "run"), chance=0.4)
    crew.reduce_load(chance=0.7)


def _relief_valve(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("porv_1", "shut"), ("block_valve_1", "shut"), ("heaters", "on"), chance=0.85)
    crew.do(TRIP, when="RCS_P < 13.9", after=(2, 10), chance=0.5)


def _spray_valve(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("spray", 0), ("heaters", "on"))
    crew.do(TRIP, ("rcp_a", "stop"), when="RCS_P < 14.2", after=(2, 30), chance=0.8)


def _rods(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("rods", "hold"), after=(0, 20))
    if malfunction.chosen_mode.id == "drive":
        crew.do(TRIP, after=(20, 60))
    elif malfunction.event == "rod_insertion":
        crew.reduce_load(chance=0.6)


def _dilution(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(("makeup_water", "shut"), ("makeup", "borate"), chance=0.9)
    crew.do(("makeup", "auto"), after=(300, 600))


def _atws(crew: Crew, malfunction: Malfunction) -> None:
    crew.do(TRIP, ("rods", "in"), ("afw_motor_pumps", "run"), after=(0, 10))
    crew.do(("makeup", "emergency_borate"), ("charging", 100), chance=0.8)
    crew.do(("open_trip_breakers", None), after=(60, 400), chance=0.7)


_RESPONSES: dict[str, Callable[[Crew, Malfunction], None]] = {
    "loca": _coolant_leak,
    "sgtr": _tube_rupture,
    "steam_break_inside": _secondary_break,
    "steam_break_outside": _secondary_break,
    "feed_line_break": _secondary_break,
    "loss_of_feedwater": _loss_of_feedwater,
    "charging": _charging,
    "letdown": _letdown,
    "letdown_line_break": _letdown,
    "condensate": _condensate,
    "circulating_water": _circulating_water,
    "porv_leak": _relief_valve,
    "spray_valve_open": _spray_valve,
    "msiv_closure": lambda crew, _: crew.reduce_load(chance=0.7),
    "rod_withdrawal": _rods,
    "rod_insertion": _rods,
    "boron_dilution": _dilution,
    "load_rejection": lambda crew, _: crew.do(("makeup", "borate"), chance=0.6),
    "atws": _atws,
}
