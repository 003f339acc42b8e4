"""Measures over a table of trials, with 95 % confidence intervals.

Trials of one run are not independent, so an interval counts runs: repeats do not narrow it.
A measure of no trials is None.
"""

import numpy as np
import polars as pl

from npp_console.learning.evaluation.report import Estimate
from npp_console.plant.arrays import Floats

_Z_95 = 1.959964
_RESAMPLES = 400
_CALIBRATION_BINS = 10


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    ratio = _Z_95**2 / count
    centre = (share + ratio / 2) / (1 + ratio)
    half = (ratio * share * (1 - share) + ratio**2 / 4) ** 0.5 / (1 + ratio)
    return min(max(centre - half, 0), share), max(min(centre + half, 1), share)


def proportion(hits: float, count: int, independent: int | None = None) -> Estimate | None:
    if not count:
        return None
    low, high = wilson_interval(hits / count, independent or count)
    return Estimate(value=100 * hits / count, low=100 * low, high=100 * high, count=count)


def share(trials: pl.DataFrame, happened: pl.Expr) -> Estimate | None:
    """Trials for which `happened` is null do not count."""
    counted = trials.select("run", happened=happened).drop_nulls()
    return proportion(int(counted["happened"].sum()), len(counted), counted["run"].n_unique())


def mean(trials: pl.DataFrame, total: pl.Expr, count: pl.Expr, percent: bool) -> Estimate | None:
    """`total` and `count` add up the trials of one run."""
    by_run = trials.group_by("run", maintain_order=True).agg(total=total, count=count)
    by_run = by_run.filter(pl.col("count") > 0)
    if by_run.is_empty():
        return None
    totals, counts = by_run["total"].to_numpy(), by_run["count"].to_numpy()
    weights = _run_weights(len(by_run))
    means = (100 if percent else 1) * (weights @ totals) / (weights @ counts)
    return _from_resamples(means, int(counts.sum()), percent)


def quantile(trials: pl.DataFrame, column: str, level: float) -> Estimate | str | None:
    """Of a time in seconds, which is infinite where the thing never happened."""
    if trials.is_empty():
        return None
    levels = (level, *wilson_interval(level, trials["run"].n_unique()))
    times = np.quantile(trials[column].to_numpy(), levels, method="inverted_cdf")
    value, low, high = (float(time) if np.isfinite(time) else None for time in times)
    if value is None:
        return "never"
    return Estimate(value=value, unit="s", low=low, high=high, count=len(trials))


def calibration_error(guesses: pl.DataFrame) -> Estimate | None:
    """The mean gap between the leading class's probability and how often it is right."""
    if guesses.is_empty():
        return None
    runs = guesses["run"].rank("dense").to_numpy() - 1
    gaps = np.zeros((runs.max() + 1, _CALIBRATION_BINS))
    bins = guesses.select(confidence_bin()).to_series().to_numpy()
    np.add.at(gaps, (runs, bins), (guesses["confidence"] - guesses["right"]).to_numpy())
    weights = _run_weights(len(gaps))
    errors = 100 * np.abs(weights @ gaps).sum(axis=1) / (weights @ np.bincount(runs))
    return _from_resamples(errors, len(guesses), percent=True)


def confidence_bin() -> pl.Expr:
    bins = (pl.col("confidence") * _CALIBRATION_BINS).cast(pl.Int32)
    return bins.clip(0, _CALIBRATION_BINS - 1).alias("bin")


def _run_weights(runs: int) -> Floats:
    """How often each run counts: once in the first row, then as the bootstrap draws it."""
    drawn = np.random.default_rng(0).multinomial(runs, np.full(runs, 1 / runs), _RESAMPLES)
    return np.vstack([np.ones(runs), drawn])


def _from_resamples(values: Floats, count: int, percent: bool) -> Estimate:
    value, (low, high) = values[0], np.percentile(values[1:], [2.5, 97.5])
    return Estimate(
        value=value,
        unit="%" if percent else "",
        low=min(low, value),
        high=max(high, value),
        count=count,
    )
