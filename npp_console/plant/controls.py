"""The contents of a plant's `controls.toml`: what an operator can do."""

from functools import cached_property
from typing import Literal

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.files import Schema, read_toml

CONTROLS_FILE = "controls.toml"
AUTO = "auto"

ControlValue = str | float | None


class Control(Schema):
    id: str
    name: str
    group: str
    kind: Literal["button", "switch", "setpoint", "controller"]
    """A button takes no value, a switch a position, a setpoint a number, a controller a number
    (its output in manual) or "auto"."""
    positions: tuple[str, ...] = ()
    """In lower case. A switch starts in the first."""
    unit: str = ""
    low: float = 0.0
    high: float = 0.0
    initial: float | None = None
    """Where a setpoint starts, unless the initial conditions decide that."""
    indications: tuple[str, ...] = ()
    """Tags of the instruments that show its effect."""

    def checked(self, value: ControlValue) -> ControlValue:
        """The value as the control takes it. A ValueError says what it allows."""
        if isinstance(value, str):
            value = value.strip().casefold()
        if self.kind == "button":
            if value is not None:
                raise ValueError(f"{self.id} is a button and takes no value")
            return None
        if self.kind == "switch":
            position = f"{value:g}" if isinstance(value, float | int) else value
            if position not in self.positions:
                raise ValueError(f"the value of {self.id} is one of: {', '.join(self.positions)}")
            return position
        if self.kind == "controller" and value == AUTO:
            return AUTO
        if not isinstance(value, float | int) or not self.low <= value <= self.high:
            or_auto = f', or "{AUTO}"' if self.kind == "controller" else ""
            raise ValueError(
                f"the value of {self.id} is from {self.low:g} to {self.high:g} {self.unit}{or_auto}"
            )
        return float(value)


class Controls(Schema):
    type: Literal["controls"] = "controls"
    format: Literal[1] = 1
    controls: tuple[Control, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Control]:
        return {control.id: control for control in self.controls}


def load_controls(folder: PlantFolder) -> Controls:
    """A plant without the file has no controls."""
    path = folder.path / CONTROLS_FILE
    return read_toml(path, Controls) if path.is_file() else Controls()
