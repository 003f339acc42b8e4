"""How the diagnosis of each trial went, by every measure of the benchmark."""

from dataclasses import dataclass

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import NO_LOCATION, Results
from npp_console.diagnosis.running import streaks
from npp_console.learning.trials import Trials
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.spans import Spans

_SUSTAINED_PROBABILITY = 0.8
SUSTAINED_SECONDS = 300.0
LARGE_ERROR = 0.1
_FLAG_WITHIN_SECONDS = 60.0


@dataclass(frozen=True)
class Outcomes:
    """One value for each run, but from `flagged_late` on, one for each fault."""

    wrong_advice: Bools
    """A wrong event or location was ever confirmed, or any event before one started."""
    confirmed_after: Floats
    """Seconds from the start of the event to its confirmation; infinite if it never came."""
    final: Ints
    """The last verdict."""
    healthy_flagged: Bools
    healthy_left_flagged: Ints
    flagged_late: Bools
    """Of the faults that passed 10 % of span: no flag within 60 s of that."""
    large_fault_runs: Ints
    """The run that each of those belongs to."""
    estimate_error: Floats
    """Of a failed sensor at the end of its run, as a share of span."""
    fault_runs: Ints


def true_classes(trials: Trials, classes: tuple[str, ...]) -> Ints:
    """An event that is not among the classes is rightly unknown, which is the last of them."""
    events = (label.event for label in trials.labels)
    return np.array([classes.index(e) if e in classes else len(classes) - 1 for e in events])


def steps_after_start(trials: Trials, seconds: float) -> Ints:
    starts = np.array([label.start for label in trials.labels])
    steps: Ints = np.minimum(
        np.round((starts + seconds) / trials.step).astype(int), trials.lengths - 1
    )
    return steps


def never_sustained(trials: Trials, probability: Floats, truth: Ints) -> Bools:
    """Whether Choi and Lee's criterion is missed: the right event above 0.8 for 300 s on end."""
    right = probability[np.arange(len(truth)), :, truth] > _SUSTAINED_PROBABILITY
    counts = right & _within(trials) & (_since_start(trials) >= 0)
    lengths = streaks(counts.T, np.zeros(len(truth), dtype=int))
    missed: Bools = lengths.max(axis=0) * trials.step < SUSTAINED_SECONDS
    return missed


def outcomes(model: Model, trials: Trials, results: Results) -> Outcomes:
    truth, within = true_classes(trials, model.classes)[:, None], _within(trials)
    runs, last = np.arange(len(truth)), trials.lengths - 1
    since, verdict = _since_start(trials), results.diagnosis
    names_event = (verdict > 0) & (verdict < len(model.classes) - 1)
    wrong = (names_event & ((verdict != truth) | (since < 0))) | _misplaced(model, trials, results)
    right = (verdict == truth) & (since >= 0) & within

    flagged = results.flagged & within[..., None]
    fails_at = _failure_times(model, trials)
    failed = fails_at <= last[:, None] * trials.step
    # A sensor that gives no signal is not a healthy one.
    unsound_from = np.minimum(fails_at, _first_time(flagged & results.missing, trials.step))
    unsound_from[trials.already_failed] = 0
    spans = Spans(model.sensors)
    estimated, actual = (
        spans.to_share(values[runs, last]).clip(0, 1) for values in (results.estimate, trials.truth)
    )
    estimate_error = np.abs(estimated - actual)
    is_estimated = failed & ~np.isnan(estimate_error)
    large_fault_runs, flagged_late = _late_flags(trials, spans, flagged, failed)
    return Outcomes(
        wrong_advice=(wrong & within).any(axis=1),
        confirmed_after=np.where(right, since, np.inf).min(axis=1),
        final=verdict[runs, last],
        healthy_flagged=np.asarray((_first_time(flagged, trials.step) < unsound_from).any(axis=1)),
        healthy_left_flagged=(flagged[runs, last] & np.isinf(unsound_from)).sum(axis=1),
        flagged_late=flagged_late,
        large_fault_runs=large_fault_runs,
        estimate_error=estimate_error[is_estimated],
        fault_runs=np.nonzero(is_estimated)[0],
    )


def _misplaced(model: Model, trials: Trials, results: Results) -> Bools:
    """A label without a location says nothing about it."""
    labelled = np.array([[label.location or ""] for label in trials.labels])
    named = np.array([*model.locations, ""])[results.location]
    misplaced: Bools = (results.location != NO_LOCATION) & (labelled != "") & (named != labelled)
    return misplaced


def _failure_times(model: Model, trials: Trials) -> Floats:
    times = np.full((len(trials.faults), len(model.tags)), np.inf)
    for run, faults in enumerate(trials.faults):
        for fault in faults:
            times[run, model.tags.index(fault.tag)] = fault.at
    return times


def _late_flags(trials: Trials, spans: Spans, flagged: Bools, failed: Bools) -> tuple[Ints, Bools]:
    """For each fault that grew large with a minute to go: its run, and whether it was late."""
    allowed = int(_FLAG_WITHIN_SECONDS / trials.step)
    runs, late = [], []
    for run in np.flatnonzero(failed.any(axis=1)):
        shown, true = (
            spans.to_share(values[run, : trials.lengths[run]]).clip(0, 1)
            for values in (trials.noiseless, trials.truth)
        )
        for column in np.flatnonzero(failed[run]):
            passed = np.flatnonzero(np.abs(shown[:, column] - true[:, column]) > LARGE_ERROR)
            if len(passed) and passed[0] + allowed < len(true):
                runs.append(run)
                late.append(not flagged[run, passed[0] : passed[0] + allowed + 1, column].any())
    return np.array(runs, dtype=int), np.array(late, dtype=bool)


def _first_time(happens: Bools, step: float) -> Floats:
    return np.where(happens.any(axis=1), happens.argmax(axis=1) * step, np.inf)


def _since_start(trials: Trials) -> Floats:
    starts = np.array([[label.start] for label in trials.labels])
    since: Floats = np.arange(trials.readings.shape[1]) * trials.step - starts
    return since


def _within(trials: Trials) -> Bools:
    return np.arange(trials.readings.shape[1]) < trials.lengths[:, None]
