"""What acts on the plant from outside: the operator's panel, and what is broken."""

from functools import cache

import numpy as np

from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.controls import AUTO, ControlValue
from npp_console.simulator.commands import simulated_controls
from npp_console.simulator.events import EVENTS, FAILURES, LOOPS
from npp_console.simulator.pwr3.rows import Rows

_IN_AUTO = -1.0


class Panel(Rows):
    """Control positions: a switch's is the number of its position, a controller's its output."""

    def __init__(self, load: Floats) -> None:
        controls = simulated_controls().controls
        super().__init__(tuple(control.id for control in controls), len(load))
        for control in controls:
            self[control.id] = _IN_AUTO if control.kind == "controller" else control.initial or 0.0
        self["turbine_load"] = load
        self._moved: Bools = np.zeros(self.values.shape, dtype=bool)
        self._decoded: dict[tuple[str, str], Bools] = {}

    def operate(self, name: str, value: ControlValue, plant: int) -> None:
        control = simulated_controls().by_id[name]
        value = control.checked(value)
        self._moved[self.index[name], plant] = True
        self._decoded = {}
        if isinstance(value, str):
            self[name][plant] = control.positions.index(value) if control.positions else _IN_AUTO
        elif value is not None:
            self[name][plant] = value

    def positions(self, plant: int) -> dict[str, str | float]:
        shown: dict[str, str | float] = {}
        values = self.values[:, plant].tolist()
        for control, value in zip(simulated_controls().controls, values, strict=True):
            if control.kind == "switch":
                shown[control.id] = control.positions[int(value)]
            elif control.kind != "button":
                shown[control.id] = AUTO if value == _IN_AUTO else value
        return shown

    def at(self, name: str, position: str) -> Bools:
        if (name, position) not in self._decoded:
            self._decoded[name, position] = self[name] == _position_number(name, position)
        return self._decoded[name, position]

    def moved(self, name: str) -> Bools:
        """Whether it was pressed or turned in this scan."""
        return self._moved[self.index[name]]

    def output(self, name: str, automatic: Floats) -> Floats:
        """A controller's output as a share: the operator's in manual."""
        manual = self[name]
        return np.where(manual == _IN_AUTO, automatic, manual / 100.0)

    def runs(self, name: str, started: Bools) -> Bools:
        """For a pump whose switch has auto, run and stop."""
        return (self.at(name, "auto") & started) | self.at(name, "run")

    def release(self) -> None:
        self._moved.fill(False)


@cache
def _position_number(name: str, position: str) -> float:
    controls = simulated_controls().by_id
    control = controls.get(name) or controls.get(f"{name}_a") or controls[f"{name}_1"]
    return float(control.positions.index(position))


class Defects(Rows):
    """Holes, stuck valves and dead pumps, named as in the event catalogue. Zero is sound."""

    def __init__(self, plants: int) -> None:
        super().__init__(tuple(_defect_limits()), plants)
        self._limits = np.array(list(_defect_limits().values()))[:, None]
        self.commit()

    def commit(self) -> None:
        """Call after changing the values."""
        np.minimum(self.values, self._limits, out=self.values)
        self._present = self.values > 0.0
        self._absent = ~self._present

    def present(self, name: str) -> Bools:
        return self._present[self.index[name]]

    def absent(self, name: str) -> Bools:
        return self._absent[self.index[name]]


@cache
def _defect_limits() -> dict[str, float]:
    """Two malfunctions of one part add up, but to no more than its largest size."""
    limits = dict.fromkeys(FAILURES, 1.0)
    for event in EVENTS.values():
        for mode in event.modes:
            for location in LOOPS:
                limits |= mode.effects(mode.size.high if mode.size else None, location)
    return dict(sorted(limits.items()))
