"""What each run's event does to each column, in brief."""

from dataclasses import dataclass

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset, first_values
from npp_console.plant.arrays import Floats
from npp_console.plant.spans import Spans

_EARLY_STEPS = 25
_LATE_STEPS = 100
_EXPECTED_NOISE = 0.03
_SMALLEST_NOISE = 0.002
_MOST_NOISE = 0.05


@dataclass(frozen=True)
class Signatures:
    change: Floats
    """Runs × 2 × columns: the mean change soon after the start and later, in shares of span."""
    noise: Floats
    """For each column, the error of one sample from a rather noisy instrument."""

    @property
    def loudness(self) -> Floats:
        """Runs × all changes, in units of noise and compressed so that no column speaks for all."""
        return np.arcsinh(self.change / self.noise).reshape(len(self.change), -1)

    @property
    def sizes(self) -> Floats:
        """Each run's loudness as one number."""
        sizes: Floats = np.linalg.norm(self.loudness, axis=1)
        return sizes


def find_signatures(dataset: Dataset, spans: Spans) -> Signatures:
    changes, rough = [], []
    for run in dataset.runs:
        onset = dataset.onset(run)
        moved = departures(run.values[onset : onset + _LATE_STEPS], spans)
        parts = np.split(moved, [min(_EARLY_STEPS, len(moved) // 2)])
        changes.append([part.sum(axis=0) / max(len(part), 1) for part in parts])
        rough.append(roughness(moved))
    usual = np.nan_to_num(dataset.usual)
    nudge = spans.to_share(usual * (1 + _EXPECTED_NOISE)) - spans.to_share(usual)
    noise = np.abs(nudge).clip(max=_MOST_NOISE) + np.median(rough, axis=0) + _SMALLEST_NOISE
    return Signatures(np.array(changes), noise)


def departures(values: Floats, spans: Spans) -> Floats:
    """Shares of span from each column's first value; zero where a value is missing."""
    shares = spans.to_share(values)
    return np.nan_to_num(shares - first_values(shares))


def roughness(values: Floats) -> Floats:
    """Each column's noise, from second differences, to which a trend adds little."""
    if len(values) < 3:
        return np.zeros(values.shape[1], dtype=np.float32)
    # For white noise the median size of a second difference is 1.65 standard deviations.
    noise: Floats = np.median(np.abs(np.diff(values, n=2, axis=0)), axis=0) / 1.65
    return noise
