"""The training runs, pooled into beats and in shares of span, and the scales that they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from sklearn.decomposition import FactorAnalysis

from npp_console.diagnosis.model import Scales
from npp_console.diagnosis.pooling import none_waiting, pool
from npp_console.learning.examples import Example, fingerprint, is_echoed
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import NORMAL
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

_REFERENCE_NOISE = 0.01
_QUIETEST_NOISE = 0.2
"""As a share of the reference noise."""
_SMALLEST_CHANGE = 0.0002
_ERRATIC_BEND = 0.01
_LEVELS = 64
_RAREST_SHARE, _MIDDLING_SHARE = 1e-5, 10**-2.5
_FEWEST_FOR_RARITY = 300
"""Fewer runs leave many true values unseen, and sound sensors would be blamed for them."""
_MOST_FACTORS, _SENSORS_TO_A_FACTOR = 8, 4
_JITTER = 0.5
"""In units of noise. Without it, steady readings would each claim a factor."""
_NORMAL_ROWS, _FEWEST_ROWS_OF_A_RUN = 2000, 12


class SequelBeats(NamedTuple):
    """Of a second event, minutes after the first. Each is infinite if it never comes to that."""

    begins: float
    shows: float
    """From here on, the first event is no longer a right answer."""


@dataclass(frozen=True)
class Recording:
    readings: Floats
    truth: Floats
    label: Label
    onset: int
    """The first beat that the event can have touched."""
    parts: tuple[str, ...]
    fingerprint: int
    lined_up: bool = False
    sequel: SequelBeats | None = None
    faint_until: float = 0
    """Before this beat, normal is as right as the event. Only an unusual one has such a beat."""

    @property
    def is_sound(self) -> bool:
        """No sensor failed, so none can have misled a controller."""
        return self.readings is self.truth

    def moves_after(self, beats: Sequence[int]) -> Floats:
        """Beats × sensors: how far each true value is from where the event found it."""
        later = self.truth.take(np.add(self.onset, beats), axis=0, mode="clip")
        moves: Floats = np.nan_to_num(later - self.truth[max(self.onset - 1, 0)])
        return moves


def pooled(examples: Iterable[Example], spans: Spans, step: float, stride: int) -> list[Recording]:
    def in_beats(values: Floats) -> Floats:
        shares = spans.to_share(values).clip(0, 1)
        return pool(shares, none_waiting(stride, shares.shape[1:]), stride)[0]

    recordings = []
    for example in examples:
        readings, label = in_beats(example.readings), example.label
        truth = readings if example.truth is None else in_beats(example.truth)
        onset = int(label.start / (step * stride)) + 1 if label.start > 0 else 0
        alone = example.first_alone
        sequel = None if alone is None else _sequel(np.abs(truth - in_beats(alone)))
        faint_until = _faint_until(example.oddity, truth, onset)
        notes = (example.parts, fingerprint(example), example.lined_up, sequel, faint_until)
        recordings.append(Recording(readings, truth, label, onset, *notes))
    return recordings


def _faint_until(oddity: str, truth: Floats, onset: int) -> float:
    """An event that was cleared may leave the plant as good as normal, at any time."""
    if oddity == "cleared":
        return np.inf
    return _showing(np.abs(truth - truth[onset - 1]), onset) if oddity else 0


def _sequel(gaps: Floats) -> SequelBeats:
    return SequelBeats(_first(gaps.any(axis=1)), _showing(gaps))


def _showing(gaps: Floats, onset: int = 0) -> float:
    """The first beat on which an event differs from its absence as no failed sensor would."""
    return onset + _first(is_echoed(gaps[onset:]))


def _first(happens: Bools) -> float:
    return float(happens.argmax()) if happens.any() else np.inf


def runs_of(event: str, recordings: list[Recording]) -> list[Recording]:
    """Without those that may be called normal throughout, which would blur what is typical."""
    return [run for run in recordings if run.label.event == event and run.faint_until < np.inf]


def calm_runs(recordings: list[Recording]) -> list[Floats]:
    """Normal runs in the usual line-up, in which no failed sensor can have misled a controller."""
    usual = (r for r in recordings if r.label.event == NORMAL and not r.lined_up)
    return [r.truth for r in usual if r.is_sound]


def erratic_sensors(recordings: list[Recording]) -> Bools:
    """Those that cycle from beat to beat, as a heater does, and so differ between any two runs."""
    bends = (np.abs(np.diff(recording.truth, n=2, axis=0)) for recording in recordings)
    totals = np.sum([np.nansum(bend, axis=0) for bend in bends], axis=0)
    beats = sum(len(recording.truth[2:]) for recording in recordings)
    erratic: Bools = totals > _ERRATIC_BEND * beats
    return erratic


def fit_scales(recordings: list[Recording], spans: Spans, stride: int) -> Scales:
    calm = [
        recording.truth[: None if recording.label.event == NORMAL else max(recording.onset, 1)]
        for recording in recordings
    ]
    # A few rows of each, so that one long run does not speak for all.
    rows = np.concatenate([part[np.linspace(0, len(part) - 1, 5, dtype=int)] for part in calm])
    rows[:, np.isnan(rows).all(axis=0)] = 0.5
    low, normal, high = np.nanpercentile(rows, [10, 50, 90], axis=0).astype(np.float32)
    error = spans.share_of_error(normal, _REFERENCE_NOISE)
    noise = error.clip(max=_REFERENCE_NOISE) / np.sqrt(stride)
    floor = np.where(spans.is_state, 0.05, _QUIETEST_NOISE * noise + _SMALLEST_CHANGE)
    steady_spread = noise + 4 * floor
    spread = steady_spread + (high - low) / 4
    lowest = np.fmin.reduce([np.fmin.reduce(recording.truth) for recording in recordings])
    highest = np.fmax.reduce([np.fmax.reduce(recording.truth) for recording in recordings])
    columns = (normal, spread, floor, np.fmin(lowest, normal), np.fmax(highest, normal))
    shaped = (column.astype(np.float32)[:, None] for column in columns)
    return Scales(*(*shaped, _rarity(recordings), *_factors(recordings, normal, steady_spread)))


def _factors(recordings: list[Recording], normal: Floats, noise: Floats) -> list[Floats]:
    """Power alone spreads some readings over a third of their span, which would hide a small event.

    A run that starts calm gives its first row, and a normal one more, unless a sensor misleads it.
    """
    rng = np.random.default_rng(0)
    calm = calm_runs(recordings)
    count = max(_FEWEST_ROWS_OF_A_RUN, _NORMAL_ROWS // max(1, len(calm)))
    firsts = [r.truth[:1] for r in recordings if r.onset or r.label.event == NORMAL]
    rows = [rng.choice(run, count) for run in calm] + (firsts or [normal[None]])
    offsets = np.nan_to_num(np.concatenate(rows) - normal) / noise
    offsets = rng.normal(np.vstack([offsets, -offsets]), _JITTER)
    factors = int(np.clip(len(noise) // _SENSORS_TO_A_FACTOR, 1, _MOST_FACTORS))
    found = FactorAnalysis(factors, tol=0.01 * len(offsets), random_state=0).fit(offsets)
    loadings, variances = found.components_, found.noise_variance_.clip(min=0.8 * _JITTER**2)
    weighted = loadings / variances
    weights = np.linalg.solve(np.eye(len(loadings)) + weighted @ loadings.T, weighted)
    spread = np.sqrt(variances) * noise
    return [
        part.astype(np.float32) for part in ((loadings * noise).T, weights / noise, spread[:, None])
    ]


def _rarity(recordings: list[Recording]) -> Floats:
    """A heater that only ever reads off, low or full is suspect in between, whatever the event."""
    count = recordings[0].truth.shape[1]
    if len(recordings) < _FEWEST_FOR_RARITY:
        return np.zeros((count, _LEVELS), dtype=np.float32)
    tallies = np.zeros(count * _LEVELS)
    for recording in recordings:
        cells = (recording.truth * (_LEVELS - 1)).round() + _LEVELS * np.arange(count)
        known = cells[~np.isnan(cells)].astype(int)
        tallies += np.bincount(known, minlength=len(tallies)) / len(recording.truth)
    shares = gaussian_filter1d(tallies.reshape(count, _LEVELS), 0.6, axis=1) / len(recordings)
    rarity: Floats = (np.log10(_MIDDLING_SHARE / (shares + _RAREST_SHARE))).astype(np.float32)
    return rarity
