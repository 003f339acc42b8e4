"""One sensor's past, as traces and as numbers."""

from typing import Literal

import numpy as np

from npp_console.plant.arrays import Bools, Floats
from npp_console.session.history import History
from npp_console.ui.trends.envelope import Envelope

type Kind = Literal["raw", "filtered", "stand-in", "estimate", "truth"]
"""A stand-in is the estimate, but only where it takes the place of the reading."""

_RATE_SECONDS = 60.0
_LEAST_RATE_SAMPLES = 3
_STEPS_CHECKED_AHEAD = 500


class Series:
    """It remembers what it has read, so a rewritten history needs a new one."""

    def __init__(self, history: History, tag: str, advised: bool) -> None:
        self._history = history
        self._column = history.info.column[tag]
        self.sensor = history.info.sensors[self._column]
        model = history.model if advised else None
        # Even the filtered trace is the adviser's: it stops where a flag is raised.
        self._input = model.tags.index(tag) if model and tag in model.tags else None
        self._envelopes: dict[Kind, Envelope] = {}
        self._sound_until = 0
        self._ever_replaced = False

    @property
    def modelled(self) -> bool:
        return self._input is not None

    def is_sound_until(self, stop: int) -> bool:
        """No estimate has stood in for it before that step, which saves most of a frame's reads."""
        if self._sound_until < stop and not self._ever_replaced:
            replaced = self._replaced(slice(self._sound_until, stop + _STEPS_CHECKED_AHEAD))
            self._ever_replaced = bool(replaced.any())
            self._sound_until += int(replaced.argmax()) if self._ever_replaced else len(replaced)
        return stop <= self._sound_until

    def points(self, kind: Kind, steps: slice, at_most: int) -> tuple[Floats, Floats]:
        if kind not in self._envelopes:
            self._envelopes[kind] = Envelope()
        envelope, time = self._envelopes[kind], self._history.time
        return envelope.points(lambda part: self.read(kind, part), time, steps, at_most)

    def read(self, kind: Kind, steps: slice) -> Floats:
        results, truth = self._history.results, self._history.truth
        if kind == "truth" and truth is not None:
            return truth[steps, self._column]
        if kind == "raw" or results is None or self._input is None:
            return self._history.readings[steps, self._column]
        if kind == "estimate":
            return results.estimate[steps, self._input]
        if kind == "filtered" and self.is_sound_until(steps.stop):
            return results.filtered[steps, self._input]
        replaced = self._replaced(steps)
        if kind == "stand-in":
            return np.where(replaced, results.estimate[steps, self._input], np.float32(np.nan))
        # Where the filter runs on the estimate, what the instrument says is shown unfiltered.
        return np.where(replaced, self.read("raw", steps), results.filtered[steps, self._input])

    def at(self, kind: Kind, step: int) -> float:
        return float(self.read(kind, slice(step, step + 1))[0])

    def is_flagged(self, step: int) -> bool:
        results = self._history.results
        return bool(results and self._input is not None and results.flagged[step, self._input])

    def rate(self, step: int) -> float:
        """Per minute, from a line through the last minute's readings; in decades on a log scale."""
        time = self._history.time
        steps = slice(int(time.searchsorted(time[step] - _RATE_SECONDS)), step + 1)
        values, offsets = self.read("raw", steps), time[steps]
        known = values > 0 if self.sensor.scale == "log" else np.isfinite(values)
        count = np.count_nonzero(known)
        if not known[-1] or count < _LEAST_RATE_SAMPLES:
            return np.nan
        if count < len(known):
            values, offsets = values[known], offsets[known]
        if self.sensor.scale == "log":
            values = np.log10(values)
        offsets = offsets - offsets.sum() / count
        return float(60 * offsets.dot(values) / offsets.dot(offsets))

    def _replaced(self, steps: slice) -> Bools:
        results = self._history.results
        assert results is not None and self._input is not None
        replaced: Bools = results.flagged[steps, self._input] | results.missing[steps, self._input]
        return replaced
