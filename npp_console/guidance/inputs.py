"""Turns observations into the values that guidance's conditions read.

    TAG            the smoothed reading; unknown while the sensor is flagged
    raw.TAG        the reading as it came, flagged or not
    doubt.TAG      0, or unknown while the sensor is flagged
    doubt          added to a value, makes it count as flagged
    `expects ID`   the confirmed event lists procedure ID under `after_trip`
    `began in ID`  the confirmed event lists it under `at_power`
    diagnosed      an event is confirmed

Guidance smooths the readings itself, so that nothing but the flags comes from the model.
"""

from collections.abc import Sequence

import numpy as np

from npp_console.guidance.results import Observations
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.conditions import Conditions
from npp_console.plant.definition import Event, Plant, Sensor
from npp_console.plant.signals import Signals, Smoothing

RAW, DOUBT = "raw.", "doubt."


def _smoothed(sensor: Sensor, smoothing: Smoothing) -> str:
    reading = f"`{RAW}{sensor.tag}`"
    if not sensor.states:
        reading = f"mean(median({reading}, {smoothing.median}), {smoothing.mean})"
    return f"{reading} + `{DOUBT}{sensor.tag}`"


def _facts(event: Event | None) -> set[str]:
    if event is None:
        return set()
    expected = {f"expects {id}" for id in event.after_trip}
    return {"diagnosed", *expected, *(f"began in {id}" for id in event.at_power)}


class Inputs:
    def __init__(
        self,
        plant: Plant,
        signals: Signals,
        model_tags: Sequence[str],
        verdicts: Sequence[str],
        procedure_ids: Sequence[str],
    ) -> None:
        self._plant, self._signals = plant, signals
        column = {tag: index for index, tag in enumerate(plant.tags)}
        self._in_model = [index for index, tag in enumerate(model_tags) if tag in column]
        self._in_plant = [column[tag] for tag in model_tags if tag in column]
        facts = ["diagnosed"]
        facts += [f"{verb} {id}" for verb in ("expects", "began in") for id in procedure_ids]
        true_of = [_facts(plant.event_by_id.get(verdict)) for verdict in verdicts]
        self._by_verdict = np.array(
            [[fact in true for true in true_of] for fact in facts], dtype=np.float32
        )
        self._names = [
            *(RAW + tag for tag in plant.tags),
            *(DOUBT + tag for tag in plant.tags),
            *facts,
            "doubt",
            *signals.lacking,
        ]
        smoothed = {
            sensor.tag: _smoothed(sensor, signals.own.smoothing)
            for sensor in plant.sensors
            if sensor.tag not in signals.lacking
        }
        self._definitions = {**smoothed, **signals.definitions}

    def conditions(self, texts: Sequence[str], numbers: Sequence[str] = ()) -> Conditions:
        return Conditions(texts, self._names, self._plant.step, self._definitions, numbers)

    def flags(self, seen: Observations) -> Bools:
        """Time × the plant's tags."""
        flagged = np.zeros(seen.readings.shape, dtype=bool)
        flagged[:, self._in_plant] = seen.flagged[:, self._in_model]
        return flagged

    def values(self, runs: Sequence[Observations], flags: Sequence[Bools | None]) -> Floats:
        """Runs × time × names. A run with no flags is taken as read. Short runs end in unknowns."""
        tags, facts = len(self._plant.tags), len(self._by_verdict)
        longest = max(len(seen.readings) for seen in runs)
        values = np.full((len(self._names), len(runs), longest), np.nan, dtype=np.float32)
        for run, (seen, flagged) in enumerate(zip(runs, flags, strict=True)):
            of_run = values[:, run, : len(seen.readings)]
            of_run[:tags] = seen.readings.T
            if flagged is None:
                of_run[tags : 2 * tags] = of_run[2 * tags + facts] = 0
            else:
                np.copyto(of_run[tags : 2 * tags], 0, where=~flagged.T)
            of_run[2 * tags : 2 * tags + facts] = self._by_verdict.take(seen.diagnosis, axis=1)
        return values.transpose(1, 2, 0)
