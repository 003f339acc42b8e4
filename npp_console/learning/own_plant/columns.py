"""Leaving out the columns of a dump that measure nothing: blanks, constants, clocks and copies."""

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset
from npp_console.learning.own_plant.findings import Findings
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.errors import InputError

ANSWER_WARNING = (
    "These look like the answer rather than a measurement, so the model does not read them"
)

_NEARLY_ALL = 0.9
_ROUNDING = 1e-5
_ABSURD_SIZES = (1e-20, 1e20)
_STEADIEST_SHARE_OF_RATE = 0.2
_STRAIGHT = 0.99
_ROWS_COMPARED = 3000
_COPY_CORRELATION = 0.9999
_COPY_TOLERANCE = 1e-3


def screen_columns(dataset: Dataset, findings: Findings) -> Dataset:
    lowest, highest = dataset.lowest, dataset.highest
    size: Floats = np.abs([lowest, highest]).max(axis=0)
    with np.errstate(over="ignore"):
        moves = dataset.highs - dataset.lows > _ROUNDING * size
        is_constant = ~(highest - lowest > _ROUNDING * size)
    tests = {
        "as they hold no numbers": np.isnan(size),
        "as they are constant": is_constant,
        "as their values are too small or too large to be real": (size < _ABSURD_SIZES[0])
        | (size > _ABSURD_SIZES[1]),
        "as too many runs lack them": _is_often_absent(dataset),
    }
    usable = np.ones(len(dataset.tags), dtype=bool)
    for reason, fails in tests.items():
        findings.leave_out(reason, dataset.named(usable & fails))
        usable &= ~fails
    is_setting = usable & ~moves.any(axis=0)
    findings.leave_out("as they are settings, fixed within each run", dataset.named(is_setting))
    findings.warn(ANSWER_WARNING, dataset.named(is_setting & _tells_events_apart(dataset)))
    dataset = _keeping(dataset, usable & ~is_setting)

    is_clock = _is_clock(dataset)
    findings.leave_out("as they are clocks or counters", dataset.named(is_clock))
    findings.warn(
        "These clocks start at different values for different events, which would give the "
        "label away, so the model does not read them",
        dataset.named(is_clock & _tells_events_apart(dataset)),
    )
    return _keeping(dataset, ~is_clock)


def find_originals(dataset: Dataset, order: list[int]) -> dict[int, int]:
    """For each column that is an earlier one in `order` in another unit, that earlier one."""
    lowest, highest = dataset.lowest, dataset.highest
    every = max(1, sum(len(run.values) for run in dataset.runs) // _ROWS_COMPARED)
    rows = [run.values[::-every] for run in dataset.runs]
    # Each run's extremes too, so that a difference in one short stretch is not missed.
    width = np.maximum(highest - lowest, np.finfo(np.float32).tiny)
    shares = np.nan_to_num((np.concatenate(rows) - lowest) / width).T
    extremes = np.nan_to_num(np.abs(dataset.highs - dataset.lows) / width).T
    shapes = shares - shares.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-12

    originals: dict[int, int] = {}
    kept: list[int] = []
    kept_shapes = np.empty_like(shapes)
    for column in order:
        likeness = kept_shapes[: len(kept)] @ shapes[column]
        for index in np.flatnonzero(np.abs(likeness) > _COPY_CORRELATION):
            other = kept[index]
            mirrored = shares[other] if likeness[index] > 0 else 1 - shares[other]
            gaps = np.concatenate([shares[column] - mirrored, extremes[column] - extremes[other]])
            if np.abs(gaps).max() < _COPY_TOLERANCE:
                originals[column] = other
                break
        else:
            kept_shapes[len(kept)] = shapes[column]
            kept.append(column)
    return originals


def _keeping(dataset: Dataset, usable: Bools) -> Dataset:
    if not usable.any():
        raise InputError("No column measures anything: all are blank, constant or clocks.")
    return dataset.with_columns(np.flatnonzero(usable))


def _is_often_absent(dataset: Dataset) -> Bools:
    """Overall, or in one event: a column's very absence would then name the event."""
    present = dataset.each_run(lambda values: np.isnan(values).mean(axis=0) < 0.5)
    by_event = [
        present[dataset.event_of_run == event].mean(axis=0)
        for event in np.flatnonzero(np.bincount(dataset.event_of_run) > 2)
    ]
    absent: Bools = (present.mean(axis=0) < _NEARLY_ALL) | (np.min(by_event or [1], axis=0) < 0.5)
    return absent


def _tells_events_apart(dataset: Dataset) -> Bools:
    """Whether the first row alone parts two of the labels."""
    firsts = [dataset.firsts[dataset.event_of_run == event] for event in range(len(dataset.events))]
    highest_low = np.fmax.reduce([np.fmin.reduce(rows) for rows in firsts])
    parted: Bools = highest_low > np.fmin.reduce([np.fmax.reduce(rows) for rows in firsts])
    return parted


def _is_clock(dataset: Dataset) -> Bools:
    """It goes one way in whole numbers or a straight line, and much as fast whatever happens."""
    is_whole = dataset.each_run(lambda values: ~(values % 1 > 0).any(axis=0)).all(axis=0)
    is_whole &= dataset.highest - dataset.lowest > 1
    is_straight = np.median(dataset.each_run(_straightness), axis=0) > _STRAIGHT
    is_clock = np.zeros(len(dataset.tags), dtype=bool)
    for direction in (1, -1):
        measures = np.stack([_advance(direction * run.values) for run in dataset.runs])
        forward_share, rate = measures[:, 0], measures[:, 1]
        slow, fast = np.percentile(rate, [10, 90], axis=0)
        keeps_pace = slow > _STEADIEST_SHARE_OF_RATE * fast
        if dataset.is_normal.any():
            keeps_pace &= rate[dataset.is_normal].max(axis=0) > _STEADIEST_SHARE_OF_RATE * fast
        is_clock |= keeps_pace & (np.percentile(forward_share, 10, axis=0) >= _NEARLY_ALL)
    found: Bools = is_clock & (is_whole | is_straight)
    return found


def _advance(values: Floats) -> Floats:
    """The share of a column's changes that are rises, and its mean rise in a step."""
    changes = np.nan_to_num(np.diff(values, axis=0))
    rises = (changes > 0).sum(axis=0) / np.maximum((changes != 0).sum(axis=0), 1)
    return np.stack([rises, np.maximum(changes, 0).mean(axis=0)])


def _straightness(values: Floats) -> Floats:
    """Each column's correlation with time, whatever its sign."""
    steps = np.arange(len(values)) - (len(values) - 1) / 2
    middle = (np.fmin.reduce(values) + np.fmax.reduce(values)) / 2
    centred = np.nan_to_num(values - middle).astype(np.float64)
    centred -= centred.mean(axis=0)
    norms = np.linalg.norm(centred, axis=0) * np.linalg.norm(steps)
    correlation: Floats = np.abs(steps @ centred) / np.maximum(norms, 1e-300)
    return correlation
