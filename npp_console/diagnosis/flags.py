"""The flags of one run: since when each stood, and what kind of failure it looks like."""

from dataclasses import dataclass

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import Results
from npp_console.plant.arrays import Floats
from npp_console.plant.spans import Spans

_SECONDS_BEFORE = 120.0
_SECONDS_AFTER = 300.0
_SMOOTHING_SECONDS = 20.0
_AT_LIMIT = 0.03
_CLEAR_ERROR = 0.04
"""As a share of span."""


@dataclass(frozen=True)
class Flag:
    tag: str
    raised: float
    cleared: float | None
    kind: str


def flag_history(model: Model, readings: Floats, results: Results) -> list[Flag]:
    """Every flag so far, in the order raised. `readings` is time × the model's inputs."""
    flags = []
    for column in np.flatnonzero(results.flagged.any(axis=0)):
        edges = np.flatnonzero(np.diff(results.flagged[:, column], prepend=False, append=False))
        span = Spans([model.sensors[column]])
        for raised, ended in edges.reshape(-1, 2).tolist():
            first = max(0, raised - round(_SECONDS_BEFORE / model.step))
            last = min(ended, raised + round(_SECONDS_AFTER / model.step))
            reading, estimate = (
                span.to_share(values[first:last, column, None])[:, 0]
                for values in (readings, results.estimate)
            )
            kind = _failure_kind(reading, estimate, raised - first, model.step)
            cleared = ended * model.step if ended < len(results.flagged) else None
            flags.append(Flag(model.tags[column], raised * model.step, cleared, kind))
    return sorted(flags, key=lambda flag: flag.raised)


def _failure_kind(reading: Floats, estimate: Floats, raised: int, step: float) -> str:
    """Judged on the samples around the one at which the flag was raised, in shares of span."""
    present = ~np.isnan(reading)
    if not present[raised]:
        return "no signal"
    raised = int(present[:raised].sum())
    width = min(max(1, round(_SMOOTHING_SECONDS / step / 4)), raised + 1)
    reading, estimate = (
        np.convolve(values[present], np.ones(width) / width, mode="valid")
        for values in (reading, estimate)
    )
    raised -= width - 1
    error = reading - estimate
    size, high = np.abs(error).max(), error[raised] > 0
    if size < _CLEAR_ERROR / 2:
        return "stuck" if len(reading) > 1 and np.ptp(reading[raised // 2 :]) == 0 else "suspect"
    if np.ptp(reading) < 0.3 * np.ptp(estimate):
        return "stuck"
    if min(error.max(), -error.min()) > max(_CLEAR_ERROR, 0.4 * size):
        return "oscillating"
    # Only the way in counts: a sensor that recovers jumps back.
    onset = error[: raised + 1]
    jump = np.abs(onset[width:] - onset[:-width]).max(initial=0)
    if jump > 0.7 * abs(onset[-1]) or np.ptp(onset) < 0.3 * abs(onset[-1]):
        if abs(reading[raised] - high) < _AT_LIMIT:
            return "failed high" if high else "failed low"
        return "reading high" if high else "reading low"
    return "drifting up" if high else "drifting down"
