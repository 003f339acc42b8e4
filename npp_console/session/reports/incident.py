"""The incident report: verdict, evidence, flags, trends and timeline of one session."""

from operator import attrgetter

import numpy as np

from npp_console.plant.units import UnitSystem
from npp_console.session.analyst import Analyst
from npp_console.session.history import History
from npp_console.session.reports.charts import Chart, Series, Style, percent_chart
from npp_console.session.reports.pages import render
from npp_console.session.reports.rows import Row
from npp_console.session.reports.timeline import (
    diagnosis_rows,
    plant_marks,
    plant_rows,
    summary_of,
    trend,
)
from npp_console.session.summary import Call, Diagnosis
from npp_console.session.wording import Wording, event_name

_FEWEST_TRENDS = 7
_MOST_TRENDS = 15
_PROBABILITY_STYLES: tuple[Style, ...] = ("reading", "second", "third", "fourth")
_WORTH_PLOTTING = 0.2


def incident_report(history: History, analyst: Analyst | None, units: UnitSystem) -> str:
    info, end = history.info, float(history.time[-1])
    summary = summary_of(history, analyst, units)
    wording = Wording(info)
    rows = plant_rows(history) + [
        Row(entry.time, entry.by.capitalize(), wording.describe(entry.command))
        for entry in history.journal
        if entry.time <= end
    ]
    charts = [trend(history, tag, units) for tag in _tags_to_plot(history, summary)]
    verdict: dict[str, object] = {}
    if summary is not None and history.handbook is not None:
        rows += diagnosis_rows(summary, "Diagnosis")
        charts.insert(0, _probability_chart(history, summary))
        event = summary.plant.event_by_id.get(summary.diagnosis)
        verdict = {
            "name": event_name(summary.plant, summary.diagnosis, summary.location),
            "first_call": _first_call_of_verdict(summary),
            "caveat": event.caveat if event else "",
            "procedures": [(name, history.handbook.title(name)) for name in summary.procedures],
            "flags": summary.faulty_sensors,
        }
    warnings = [*(summary.warnings if summary else info.notes), history.present.stop_reason]
    return render(
        "npp_console.session.reports",
        "incident.html",
        info=info,
        end=end,
        verdict=verdict,
        warnings=[warning for warning in warnings if warning],
        charts=charts,
        rows=sorted(rows, key=attrgetter("time")),
    )


def _first_call_of_verdict(summary: Diagnosis) -> Call:
    first = summary.timeline[-1]
    for call in reversed(summary.timeline):
        if call.diagnosis != summary.diagnosis:
            break
        first = call
    return first


def _tags_to_plot(history: History, summary: Diagnosis | None) -> list[str]:
    """The evidence and the flagged sensors, filled up with the first of each system."""
    tags = []
    if summary is not None:
        tags += _first_call_of_verdict(summary).evidence
        tags += [flag.tag for flag in summary.faulty_sensors]
    tags = list(dict.fromkeys(tags))
    sensors = history.info.sensors
    first_of_group = {sensor.group: sensor.tag for sensor in reversed(sensors)}.values()
    in_order = sorted(sensors, key=lambda sensor: sensor.tag not in first_of_group)
    others = [sensor.tag for sensor in in_order if sensor.tag not in tags]
    return (tags + others[: max(0, _FEWEST_TRENDS - len(tags))])[:_MOST_TRENDS]


def _probability_chart(history: History, summary: Diagnosis) -> Chart:
    assert history.results is not None and history.model is not None
    probability = history.results.probability
    ranked = np.argsort(-probability.mean(axis=0))
    plotted = [index for index in ranked if probability[:, index].max() > _WORTH_PLOTTING]
    series = [
        Series(
            event_name(summary.plant, history.model.classes[index]), probability[:, index], style
        )
        for index, style in zip(plotted, _PROBABILITY_STYLES, strict=False)
    ]
    return percent_chart("Probability", history.time, series, plant_marks(history))
