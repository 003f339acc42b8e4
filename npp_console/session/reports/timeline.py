"""What happened in a session, as rows of a report."""

import numpy as np

from npp_console.plant.units import UnitSystem
from npp_console.session.analyst import Analyst
from npp_console.session.history import History
from npp_console.session.reports.charts import Chart, Series, sensor_chart
from npp_console.session.reports.rows import Row
from npp_console.session.summary import Call, Diagnosis, summarise
from npp_console.session.wording import advice_text, event_name

_LOG_KINDS = {
    "alarm": "Alarm",
    "trip": "Plant",
    "injection": "Plant",
    "safety": "Safety function",
}


def call_text(summary: Diagnosis, call: Call) -> str:
    name = event_name(summary.plant, call.diagnosis, call.location)
    return f"{name}: {advice_text(call.procedures)}" if call.procedures else name


def diagnosis_rows(summary: Diagnosis, kind: str) -> list[Row]:
    rows = [Row(call.time, kind, call_text(summary, call)) for call in summary.timeline]
    for flag in summary.faulty_sensors:
        rows.append(Row(flag.time, kind, f"{flag.tag} flagged: {flag.kind}"))
        if flag.cleared is not None:
            rows.append(Row(flag.cleared, kind, f"{flag.tag} is trusted again"))
    return rows


def plant_rows(history: History) -> list[Row]:
    if history.handbook is None or history.guidance is None:
        return []
    return [
        Row(entry.time, _LOG_KINDS[entry.kind], entry.text)
        for entry in history.handbook.log(history.guidance, len(history) - 1)
        if entry.kind in _LOG_KINDS
    ]


def plant_marks(history: History) -> list[tuple[float, str]]:
    if history.guidance is None:
        return []
    signals = {"trip": history.guidance.tripped, "injection": history.guidance.injection}
    return [(float(history.time[on.argmax()]), name) for name, on in signals.items() if on.any()]


def trend(history: History, tag: str, units: UnitSystem) -> Chart:
    """A reading; with its estimate while it is flagged, and its true value if that is known."""
    column = history.info.column[tag]
    series = [Series("reading", history.readings[:, column])]
    results, names = history.results, history.model
    if results is not None and names is not None and tag in names.tags:
        index = names.tags.index(tag)
        if (flagged := results.flagged[:, index]).any():
            estimate = np.where(flagged, results.estimate[:, index], np.nan)
            series.append(Series("estimate while flagged", estimate, "estimate"))
    if history.truth is not None:
        series.append(Series("true value", history.truth[:, column], "truth"))
    sensor = history.info.sensors[column]
    return sensor_chart(sensor, history.time, series, plant_marks(history), units)


def summary_of(history: History, analyst: Analyst | None, units: UnitSystem) -> Diagnosis | None:
    if analyst is None or history.results is None or history.guidance is None:
        return None
    info = history.info
    return summarise(
        info.title, analyst, history.steps, history.guidance.procedures, info.notes, units=units
    )
