"""Turns a lane of sensors into the strip that a chart draws."""

import math
from dataclasses import dataclass
from time import monotonic

import numpy as np

from npp_console.plant.definition import Sensor
from npp_console.session.history import History
from npp_console.ui.trends.scales import TimeAxis, ValueAxis
from npp_console.ui.trends.series import Kind, Series
from npp_console.ui.trends.sheet import Limit, Readout, Strip, Stroke, Trace
from npp_console.ui.units import MISSING
from npp_console.ui.view_model import ViewModel

_LEAST_SHARE_OF_SPAN = 0.05
"""Any less, and the noise of a steady plant would fill the strip."""
_LEAST_DECADES = 1.5
_STEADY_DECADES = 0.025
_LONGEST_TITLE = 30
_RESCALED_SECONDS = 2.0
_UNKNOWN_AXIS = ValueAxis(0, 1)


@dataclass
class TrendOptions:
    raw: bool = True
    filtered: bool = True
    every_estimate: bool = False
    """Otherwise an estimate is drawn only where it stands in for its sensor."""
    setpoints: bool = True
    full_span: bool = False


@dataclass(frozen=True)
class Overlay:
    """A second run, moved later by `shift` seconds."""

    history: History
    shift: float = 0.0


def visible_steps(history: History, axis: TimeAxis, now: float) -> slice:
    last = min(history.step_at(axis.end) + 1, history.step_at(now))
    return slice(min(history.step_at(axis.start), last), last + 1)


class StripMaker:
    """Lives as long as its lane does, since it remembers the axis and the thinned traces."""

    def __init__(
        self,
        view: ViewModel,
        history: History,
        tags: tuple[str, ...],
        options: TrendOptions,
        overlay: Overlay | None,
    ) -> None:
        self._view, self._history, self._options, self._overlay = view, history, options, overlay
        self._series = [Series(history, tag, view.advised) for tag in tags]
        self._overlaid = {
            tag: Series(overlay.history, tag, advised=False)
            for tag in tags
            if overlay and tag in overlay.history.info.column
        }
        self._sensors = [series.sensor for series in self._series]
        self._title, self._unit = _title(self._sensors), view.units.label(self._sensors[0])
        self._span = self._span_of(self._sensors)
        self._limits = self._setpoints() if options.setpoints else []
        self._axis: ValueAxis | None = None
        self._rescaled_at = -math.inf
        self._readouts: list[Readout] = []

    @property
    def rows(self) -> int:
        """How many readouts its legend has at the step on screen."""
        step = self._view.step
        estimates = sum(self._shows_estimate(series, step) for series in self._series)
        return len(self._series) * (1 + self._shows_truth) + estimates + len(self._overlaid)

    @property
    def _shows_truth(self) -> bool:
        return self._view.show_truth and self._history.truth is not None

    def _shows_estimate(self, series: Series, step: int) -> bool:
        return series.modelled and (self._options.every_estimate or series.is_flagged(step))

    def forget_axis(self) -> None:
        """After a seek, a range that was kept could hint at what is to come."""
        self._axis, self._rescaled_at = None, -math.inf

    def strip(self, axis: TimeAxis, points: int, with_readouts: bool) -> Strip:
        steps = visible_steps(self._history, axis, self._view.time)
        traces = []
        for index, series in enumerate(self._series):
            traces += self._traces(index, series, steps, points)
            traces += self._overlay_traces(index, series.sensor.tag, axis, points)
        if with_readouts or not self._readouts:
            self._readouts = self._read_out()
        return Strip(
            title=self._title,
            unit=self._unit,
            axis=self._fit_axis(traces),
            traces=traces,
            readouts=self._readouts,
            limits=self._limits,
            rescaled=self._view.playing and monotonic() - self._rescaled_at < _RESCALED_SECONDS,
        )

    def blank_strip(self) -> Strip:
        """It holds the place of a strip that is scrolled out of sight, at little cost."""
        self._readouts = []
        rows = [Readout("", "", self._colour(0))] * self.rows
        return Strip(self._title, self._unit, _UNKNOWN_AXIS, [], rows)

    def _colour(self, index: int) -> str:
        colours = self._view.theme.traces
        return colours[index % len(colours)]

    def _marker(self, index: int) -> int | None:
        return index if len(self._series) > 1 else None

    def _traces(self, index: int, series: Series, steps: slice, points: int) -> list[Trace]:
        options, colour = self._options, self._colour(index)
        wanted: list[tuple[Kind, str, Stroke]] = []
        if options.filtered and series.modelled:
            wanted += [("raw", colour, Stroke.FAINT)] if options.raw else []
            wanted.append(("filtered", colour, Stroke.BOLD))
        else:
            wanted.append(("raw", colour, Stroke.BOLD))
        if series.modelled and (options.every_estimate or not series.is_sound_until(steps.stop)):
            kind: Kind = "estimate" if options.every_estimate else "stand-in"
            wanted.append((kind, self._view.theme.suspect.ink, Stroke.DASHED))
        if self._shows_truth:
            wanted.append(("truth", self._view.theme.text, Stroke.DOTTED))
        traces = []
        for kind, colour, stroke in wanted:
            detail = points // 2 if stroke is Stroke.FAINT else points
            time, values = series.points(kind, steps, detail)
            if kind != "stand-in" or not np.isnan(values).all():
                marker = self._marker(index) if stroke is Stroke.BOLD else None
                shown = self._view.units.convert(series.sensor, values)
                traces.append(Trace(time, shown, colour, stroke, marker))
        return traces

    def _overlay_traces(self, index: int, tag: str, axis: TimeAxis, points: int) -> list[Trace]:
        if not (self._overlay and tag in self._overlaid):
            return []
        series, shift = self._overlaid[tag], self._overlay.shift
        its_axis = TimeAxis(axis.start - shift, axis.end - shift)
        steps = visible_steps(self._overlay.history, its_axis, self._view.time - shift)
        time, values = series.points("raw", steps, points)
        shown = self._view.units.convert(series.sensor, values)
        return [Trace(time + shift, shown, self._colour(index), Stroke.DOTTED)]

    def _span_of(self, sensors: list[Sensor]) -> ValueAxis:
        units, first = self._view.units, sensors[0]
        if first.states:
            return ValueAxis(-0.25, len(first.states) - 0.75, states=first.states)
        low = min(units.convert_one(sensor, sensor.low) for sensor in sensors)
        high = max(units.convert_one(sensor, sensor.high) for sensor in sensors)
        if first.scale == "log":
            return ValueAxis(math.log10(low), math.log10(high), log=True)
        return ValueAxis(low, high)

    def _fit_axis(self, traces: list[Trace]) -> ValueAxis:
        span = self._span
        # A column that is no plant's has no span but that of its whole file, future included.
        has_span = self._view.plant and self._sensors[0].tag in self._view.plant.sensor_by_tag
        if span.states or (self._options.full_span and has_span):
            return span
        values = np.concatenate([trace.values for trace in traces])
        values = values[np.isfinite(values)]
        if not len(values):
            return self._axis or (span if has_span else _UNKNOWN_AXIS)
        lowest, highest = float(values.min()), float(values.max())
        least = _LEAST_SHARE_OF_SPAN * (span.high - span.low)
        if span.log:
            floor, least = 10**span.low, _LEAST_DECADES
            lowest, highest = math.log10(max(lowest, floor)), math.log10(max(highest, floor))
        elif not has_span:
            least = max(abs(lowest), abs(highest)) / 1000 or 1
        fitted = (self._axis or ValueAxis(0, 0, span.log)).fitted(lowest, highest, least)
        if self._axis not in (None, fitted):
            self._rescaled_at = monotonic()
        self._axis = fitted
        return fitted

    def _setpoints(self) -> list[Limit]:
        lines = self._history.handbook.setpoint_lines if self._history.handbook else {}
        names: dict[float, list[list[str]]] = {}
        for sensor in self._sensors:
            for line in lines.get(sensor.tag, ()):
                value = self._view.units.convert_one(sensor, line.value)
                names.setdefault(value, []).append(line.name.split())
        return [Limit(value, _shared_words(alike)) for value, alike in names.items()]

    def _read_out(self) -> list[Readout]:
        view = self._view
        time = view.timeline.read_at(view.time)
        step, readouts = self._history.step_at(time), []
        for index, series in enumerate(self._series):
            sensor, flagged = series.sensor, series.is_flagged(step)
            reading = series.at("raw", step)
            doubt = "missing" if math.isnan(reading) else "flagged" if flagged else ""
            readouts.append(
                Readout(
                    label=sensor.tag,
                    value=view.units.number(sensor, reading),
                    colour=self._colour(index),
                    marker=self._marker(index),
                    change=doubt or self._change(series, step),
                    suspect=bool(doubt),
                    tip=sensor.name,
                )
            )
            if self._shows_estimate(series, step):
                estimate = view.units.number(sensor, series.at("estimate", step))
                tip = f"What the other instruments say that {sensor.tag} should read"
                ink = view.theme.suspect.ink
                readouts.append(
                    Readout(
                        sensor.tag, estimate, ink, Stroke.DASHED, None, "estimate", flagged, tip
                    )
                )
            if self._shows_truth:
                true = view.units.number(sensor, series.at("truth", step))
                readouts.append(
                    Readout(sensor.tag, true, view.theme.text, Stroke.DOTTED, None, "true")
                )
            readouts += self._overlay_readouts(index, sensor, time)
        return readouts

    def _overlay_readouts(self, index: int, sensor: Sensor, time: float) -> list[Readout]:
        if not (self._overlay and sensor.tag in self._overlaid):
            return []
        history, series = self._overlay.history, self._overlaid[sensor.tag]
        time -= self._overlay.shift
        covered = 0 <= time <= history.time[-1]
        reading = series.at("raw", history.step_at(time)) if covered else math.nan
        value, colour = self._view.units.number(series.sensor, reading), self._colour(index)
        tip = f"{sensor.name} in {history.info.title}"
        return [Readout(sensor.tag, value, colour, Stroke.DOTTED, change="2nd run", tip=tip)]

    def _change(self, series: Series, step: int) -> str:
        sensor, units = series.sensor, self._view.units
        cursors = self._view.timeline.cursors_until(self._view.time)
        if sensor.states:
            return ""
        if len(cursors) == 2:
            first, second = (series.at("raw", self._history.step_at(time)) for time in cursors)
            return f"Δ {units.difference(sensor, second - first)}"
        rate = series.rate(step)
        if math.isnan(rate):
            return MISSING
        if sensor.scale == "log":
            return "steady" if abs(rate) < _STEADY_DECADES else f"×{10 ** min(rate, 9):.2g}/min"
        return f"{units.difference(sensor, rate)}/min"


def _shared_words(names: list[list[str]]) -> str:
    """One name for a setpoint that each loop has: its names without the loop's letter."""
    shared = [word for word in names[0] if all(word in name for name in names)]
    return " ".join(shared if len(shared) >= len(names[0]) - 1 > 0 else names[0])


def _title(sensors: list[Sensor]) -> str:
    for shared in (
        {sensor.channel_of for sensor in sensors},
        {sensor.family for sensor in sensors},
    ):
        if len(sensors) > 1 and len(shared) == 1 and all(shared):
            return shared.pop()
    names = " / ".join(sensor.name for sensor in sensors)
    one_group = len({sensor.group for sensor in sensors}) == 1
    crowded = len(sensors) > 1 and len(names) > _LONGEST_TITLE
    return sensors[0].group if one_group and crowded else names
