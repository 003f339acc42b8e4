"""The malfunctions that a scenario can ask for, and the part of the plant that each one breaks."""

from collections.abc import Mapping
from dataclasses import dataclass

LOOPS = ("A", "B", "C")


@dataclass(frozen=True)
class Size:
    unit: str
    low: float
    high: float
    default: float
    usual: tuple[float, float]
    """From the smallest that an attentive crew would notice to the largest worth training on."""


@dataclass(frozen=True)
class Mode:
    id: str
    name: str
    size: Size | None
    defects: tuple[str, ...]
    """What grows with the size. "{}" stands for the location."""
    failures: tuple[str, ...] = ()
    """What fails outright, whatever the size."""

    @property
    def locations(self) -> tuple[str, ...]:
        return LOOPS if any("{}" in name for name in self.defects + self.failures) else ()

    def effects(self, size: float | None, location: str | None) -> Mapping[str, float]:
        """Areas stay in cm²; a percentage becomes a share."""
        amount = size or 0.0
        if self.size and self.size.unit.startswith("%"):
            amount /= 100
        scaled = {name.format(location): amount for name in self.defects}
        return scaled | {name.format(location): 1.0 for name in self.failures}


@dataclass(frozen=True)
class EventSpec:
    id: str
    modes: tuple[Mode, ...]
    """The first is the default."""


def _share(of: str, default: float, smallest: float = 10, largest: float = 100) -> Size:
    return Size(f"% {of}", 0.01, 100, default, (smallest, largest))


def _area(default: float, smallest: float, largest: float, limit: float) -> Size:
    return Size("cm²", 0.001, limit, default, (smallest, largest))


_COOLANT_BREAK = _area(20, 0.2, 1500, limit=8000)
_STEAM_BREAK = _area(200, 10, 1400, limit=4000)
_FLOW_LOST = "of flow lost"
_TRAVEL = "of travel"
_ROD_SPEED = _share("of the top rod speed", 40)

_MODES = {
    "loca": (
        Mode("cold_leg", "Cold leg break", _COOLANT_BREAK, ("cold_leg_break_{}",)),
        Mode("hot_leg", "Hot leg break", _COOLANT_BREAK, ("hot_leg_break_{}",)),
    ),
    "sgtr": (
        Mode("tubes", "Broken tubes", Size("tubes", 1e-5, 10, 1, (0.001, 3)), ("broken_tubes_{}",)),
    ),
    "steam_break_inside": (
        Mode("steam_line", "Steam line break", _STEAM_BREAK, ("steam_break_inside_{}",)),
    ),
    "steam_break_outside": (
        Mode("header", "Break beyond the isolation valves", _STEAM_BREAK, ("header_break",)),
        Mode(
            "steam_line",
            "Break ahead of an isolation valve",
            _STEAM_BREAK,
            ("steam_break_outside_{}",),
        ),
        Mode(
            "relief_valve",
            "Steam generator relief valve open",
            _area(30, 10, 50, limit=50),
            ("sg_relief_area_{}",),
        ),
        Mode("dump_valve", "Steam dump valve open", _area(80, 10, 300, limit=640), ("dump_area",)),
    ),
    "feed_line_break": (
        Mode(
            "feed_line",
            "Break between check valve and steam generator",
            _area(100, 3, 1000, limit=2000),
            ("feed_line_break_{}",),
        ),
    ),
    "loss_of_feedwater": (
        Mode(
            "all_feed",
            "Main feed lost, and auxiliary feed fails",
            _share(_FLOW_LOST, 100),
            ("feed_pump_loss",),
            ("auxiliary_feed_lost",),
        ),
        Mode("main_feed", "Main feed lost", _share(_FLOW_LOST, 100), ("feed_pump_loss",)),
    ),
    "charging": (
        Mode("valve_shut", "Flow valve fails shut", _share(_FLOW_LOST, 60), ("charging_shut",)),
        Mode("pump_trip", "Pump fails", _share(_FLOW_LOST, 60), ("charging_pump_loss",)),
        Mode("valve_open", "Flow valve fails open", _share(_TRAVEL, 60), ("charging_open",)),
        Mode("line_leak", "Charging line leaks", _share(_FLOW_LOST, 50), ("charging_leak",)),
    ),
    "letdown": (
        Mode("valve_shut", "Valve fails shut", _share(_FLOW_LOST, 60), ("letdown_shut",)),
        Mode("valve_open", "Pressure valve fails open", _share("more flow", 60), ("letdown_open",)),
    ),
    "letdown_line_break": (
        Mode(
            "outside",
            "Break in the auxiliary building",
            Size("% of normal letdown flow", 0.01, 1000, 100, (5, 500)),
            ("letdown_break",),
        ),
    ),
    "condensate": (
        Mode("pump_trip", "Pumps fail", _share(_FLOW_LOST, 30), ("condensate_pump_loss",)),
        Mode("heater_bypass", "Feed heaters bypassed", _share(_TRAVEL, 50), ("heater_bypass",)),
        Mode("air_leak", "Air leaks in", _share("of the largest leak", 40), ("air_leak",)),
        Mode(
            "hotwell_level",
            "Hotwell reject valve fails open",
            _share(_TRAVEL, 50, smallest=20),
            ("hotwell_reject",),
        ),
    ),
    "circulating_water": (
        Mode("pump_trip", "Pumps fail", _share(_FLOW_LOST, 50), ("circulating_pump_loss",)),
        Mode("fouling", "Condenser tubes foul", _share("fouled", 50, smallest=20), ("fouling",)),
        Mode(
            "tube_leak",
            "Condenser tubes leak",
            _share("of the largest leak", 40),
            ("condenser_leak",),
        ),
    ),
    "porv_leak": (
        Mode("porv", "Relief valve 1 open", _share(_TRAVEL, 40, smallest=1), ("porv_open",)),
        Mode(
            "shown_shut",
            "Relief valve 1 open while its lamp shows shut",
            _share(_TRAVEL, 100, smallest=1),
            ("porv_open",),
            ("porv_lamp",),
        ),
        Mode(
            "safety_valve",
            "Safety valve open, which no block valve isolates",
            _share(_TRAVEL, 30, smallest=1),
            ("safety_valve_open",),
        ),
    ),
    "spray_valve_open": (
        Mode("stuck", "Valve sticks open", _share(_TRAVEL, 40), ("spray_stuck",)),
        Mode(
            "controller",
            "Controller fails; manual control works",
            _share(_TRAVEL, 40),
            ("spray_demand",),
        ),
    ),
    "msiv_closure": (Mode("closure", "Valve closes", _share(_TRAVEL, 70), ("msiv_shut_{}",)),),
    "rod_withdrawal": (
        Mode("controller", "Controller fails; manual control works", _ROD_SPEED, ("rods_out",)),
        Mode("drive", "Drive fails; only a trip ends it", _ROD_SPEED, ("rod_drive_out",)),
    ),
    "rod_insertion": (
        Mode("controller", "Controller fails; manual control works", _ROD_SPEED, ("rods_in",)),
        Mode("drop", "Rods drop", _share("of 400 pcm", 40), ("dropped_rods",)),
    ),
    "boron_dilution": (
        Mode(
            "makeup",
            "Make-up water valve open",
            _share("of full make-up flow", 60),
            ("dilution",),
        ),
    ),
    "load_rejection": (
        Mode("grid", "The grid sheds load", _share("of load lost", 40), ("load_lost",)),
    ),
    "reactor_trip": (Mode("spurious", "Spurious trip", None, (), ("spurious_trip",)),),
    "turbine_trip": (Mode("stop_valves", "Stop valves shut", None, (), ("turbine_fault",)),),
    "rcp_trip": (
        Mode("trip", "Pump trips and coasts down", None, (), ("rcp_fault_{}",)),
        Mode("locked_rotor", "Rotor locks", None, (), ("rcp_fault_{}", "locked_rotor_{}")),
    ),
    "loss_of_offsite_power": (
        Mode("diesels", "The diesels start", None, (), ("grid_lost",)),
        Mode("blackout", "The diesels fail too", None, (), ("grid_lost", "diesels_lost")),
    ),
    "atws": (
        Mode(
            "turbine_trip",
            "A trip is demanded and the turbine trips, but the rods stay out",
            None,
            (),
            ("trip_breakers", "spurious_trip", "turbine_fault"),
        ),
        Mode(
            "loss_of_feed",
            "The same, with main feed lost",
            None,
            (),
            ("trip_breakers", "spurious_trip", "turbine_fault", "feed_pump_loss"),
        ),
    ),
}

EVENTS = {event: EventSpec(event, modes) for event, modes in _MODES.items()}

FAILURES = {
    "reactor_trip": "Automatic reactor trip fails; the manual trip works",
    "trip_breakers": "Trip breakers stay shut until they are opened locally",
    "turbine_trip": "Automatic turbine trip fails",
    "safety_injection": "Automatic safety injection fails",
    "low_head_start": "Low-head pumps do not start by themselves",
    "auxiliary_feed": "Auxiliary feed does not start by itself",
    "steam_isolation": "Automatic steam line isolation fails",
    "feed_isolation": "Automatic feed isolation fails",
    "containment_spray": "Containment spray does not start by itself",
    "diesel_start": "Diesel generators do not start by themselves",
    "steam_dump": "Steam dump does not open by itself",
}
