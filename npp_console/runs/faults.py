"""Failed instruments."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from pydantic import Field

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.plant.spans import Spans

FaultKind = Literal[
    "stuck",
    "slow_drift_up",
    "slow_drift_down",
    "rapid_drift_up",
    "rapid_drift_down",
    "step",
    "oscillation",
    "dropout",
    "failed_high",
    "failed_low",
]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)

_DEFAULT_SIZES = {
    "slow_drift_up": 2.0,
    "slow_drift_down": 2.0,
    "rapid_drift_up": 10.0,
    "rapid_drift_down": 10.0,
    "step": 20.0,
    "oscillation": 20.0,
}


class SensorFault(Schema):
    tag: str
    kind: FaultKind
    at: float = Field(default=0.0, ge=0)
    until: float | None = None
    size: float | None = Field(default=None, ge=-100, le=100)
    """Per cent of span: a minute for a drift, signed for a step, the amplitude of a swing."""
    period: float = Field(default=120.0, gt=0)
    """Seconds that one swing of an oscillation takes."""


class _ActiveFault:
    def __init__(self, fault: SensorFault, sensor: Sensor, run: int, column: int) -> None:
        self.fault, self.run, self.column = fault, run, column
        self._span = Spans([sensor])
        self._held: float | None = None

    def distort(self, values: Floats, elapsed: Floats) -> Floats:
        kind, span = self.fault.kind, self._span
        if kind == "stuck":
            if self._held is None:
                self._held = float(values[0])
            return np.full_like(values, self._held)
        if kind in ("dropout", "failed_high", "failed_low"):
            fixed = {"dropout": np.nan, "failed_high": span.high[0], "failed_low": span.low[0]}
            return np.full_like(values, fixed[kind])
        shares = span.to_share(values[:, None])[:, 0] + self._error(elapsed)
        failed = span.from_share(np.clip(shares, 0, 1)[:, None])[:, 0]
        return np.round(failed) if span.is_state[0] else failed

    def _error(self, elapsed: Floats) -> Floats:
        fault = self.fault
        size = (_DEFAULT_SIZES[fault.kind] if fault.size is None else fault.size) / 100
        if fault.kind == "step":
            return np.full_like(elapsed, size)
        if fault.kind == "oscillation":
            return size * np.sin(2 * np.pi * elapsed / fault.period)
        return (abs(size) if fault.kind.endswith("up") else -abs(size)) * elapsed / 60


class FaultSource:
    """Fails sensors in successive blocks (runs × time × sensors). A deep copy is a snapshot."""

    def __init__(self, sensors: Sequence[Sensor]) -> None:
        self._sensors = sensors
        self._columns = {sensor.tag: column for column, sensor in enumerate(sensors)}
        self._faults: list[_ActiveFault] = []

    def add(self, fault: SensorFault, run: int = 0) -> None:
        if fault.tag not in self._columns:
            raise InputError(f"No sensor is tagged {fault.tag}.")
        column = self._columns[fault.tag]
        self._faults.append(_ActiveFault(fault, self._sensors[column], run, column))

    def apply(self, values: Floats, time: Floats) -> Floats:
        """`time` holds the seconds of the block's steps."""
        readings = values.copy()
        for active in self._faults:
            fault = active.fault
            first = np.searchsorted(time, fault.at)
            last = len(time) if fault.until is None else np.searchsorted(time, fault.until)
            if first < last:
                failed = readings[active.run, first:last, active.column]
                failed[:] = active.distort(failed, time[first:last] - fault.at)
        return readings
