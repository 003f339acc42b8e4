"""Estimating when each run's event starts, where no label says so.

Too late is the safe side: it only calls normal what cannot yet be told from normal. Too early
would teach the model to see an event in steady running.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset, LabelledRun
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.signatures import departures, roughness
from npp_console.plant.definition import NORMAL
from npp_console.plant.spans import Spans

_NOISE_WIDTHS = 6.0
_SMALLEST_CHANGE = 0.002
"""As a share of span. A column that is perfectly still in calm runs needs far less."""
_SMALLEST_CHANGE_IF_STILL = 2e-5
_NOISY = 1e-4
"""Noise of this share of span could hide a small event, so a labelled start is believed."""
_WANDER_WIDTHS = 2.0
_MOST_CALM_RUNS = 30
_HELD_STEPS = 3
_COLUMNS_PER_WITNESS = 40
_MOST_WITNESSES = 3
# A start this early means that the run begins at its event.
_AT_ONCE_SECONDS = 15.0
_AT_ONCE_SHARE = 0.12


def with_onsets(dataset: Dataset, spans: Spans, findings: Findings) -> Dataset:
    """Also leaves out runs of an event in which nothing ever happens."""
    normal = [run for run in dataset.runs if run.label.event == NORMAL]
    events = [run for run in dataset.runs if run.label.event != NORMAL]
    calm = _Calm(normal, spans)
    left_at = {run.name: calm.left_at(run) for run in events}
    # Normal runs can be manoeuvres that hide a gentle event; runs in which nothing happens cannot.
    if uneventful := [run for run in events if left_at[run.name] is None]:
        calm = _Calm([*normal, *uneventful], spans)
        usual = int(np.median([step for step in left_at.values() if step is not None] or [0]))
        for run in events:
            if (sooner := calm.left_at(run)) is not None:
                left_at[run.name] = min(left_at[run.name] or len(run.values), max(sooner, usual))

    runs, empty = list(normal), []
    for run in events:
        step = left_at[run.name]
        is_noisy = step is None and np.median(roughness(departures(run.values, spans))) > _NOISY
        if run.start_is_known and (step is not None or is_noisy):
            runs.append(run)
        elif step is None:
            empty.append(run.name)
        else:
            start = (min(step, len(run.values) - 1) - 1) * dataset.step
            at_once = min(_AT_ONCE_SECONDS, _AT_ONCE_SHARE * len(run.values) * dataset.step)
            label = replace(run.label, start=start if start > at_once else 0.0)
            runs.append(replace(run, label=label))
    findings.warn(
        "Left out, as they look empty or mislabelled: nothing happens in them that does not "
        "happen in normal running",
        empty,
    )
    return dataset.with_runs(runs)


class _Calm:
    """How far most calm runs have strayed from their first row by each step."""

    def __init__(self, runs: Sequence[LabelledRun], spans: Spans) -> None:
        self._spans = spans
        self._allowed = np.full((1, len(spans.low)), _SMALLEST_CHANGE)
        if not runs:
            return
        sample = runs[:: -(-len(runs) // _MOST_CALM_RUNS)]
        steps = np.arange(max(len(run.values) for run in sample))
        strayed = [np.maximum.accumulate(np.abs(departures(run.values, spans))) for run in sample]
        padded = [rows.take(steps, axis=0, mode="clip") for rows in strayed]
        wander = np.percentile(padded, 75, axis=0, method="lower")
        least = np.where(wander[-1] == 0, _SMALLEST_CHANGE_IF_STILL, _SMALLEST_CHANGE)
        self._allowed = least + _WANDER_WIDTHS * wander

    def left_at(self, run: LabelledRun) -> int | None:
        """The first step from which columns stay beyond what calm and noise explain."""
        moved = departures(run.values, self._spans)
        allowed = self._allowed.take(np.arange(len(moved)), axis=0, mode="clip")
        beyond = np.abs(moved) > np.maximum(allowed, _NOISE_WIDTHS * roughness(moved))
        held = np.lib.stride_tricks.sliding_window_view(beyond, _HELD_STEPS, axis=0).all(axis=2)
        counts = held.sum(axis=1)
        witnesses = min(_MOST_WITNESSES, 1 + moved.shape[1] // _COLUMNS_PER_WITNESS, counts.max())
        return int(np.argmax(counts >= witnesses)) if witnesses else None
