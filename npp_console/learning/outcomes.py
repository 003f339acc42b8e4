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
_SUSTAINED_SECONDS = 300.0
_LARGE_ERROR = 0.1
_FLAG_WITHIN_SECONDS = 60.0


@dataclass(frozen=True)
class Outcomes:
    """One value for each run, but for the last two, which have one for each fault."""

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
    estimate_error: Floats
    """Of a failed sensor at the end of its run, as a share of span."""


def true_classes(trials: Trials, classes: tuple[str, ...]) -> Ints:
    """An event that is not among the classes is rightly unknown, which is the last of them."""
    events = (label.event for label in trials.labels)
    return np.array([classes.index(e) if e in classes else len(classes) - 1 for e in events])


def steps_after_start(trials: Trials, seconds: float) -> Ints:
    starts = np.array([label.start for label in trials.labels])
    return np.minimum(np.round((starts + seconds) / trials.step).astype(int), trials.lengths - 1)


def wrong_at(trials: Trials, probability: Floats, truth: Ints, seconds: float) -> Bools:
    """Whether the most probable class is wrong so long after each event starts."""
    leading = probability[np.arange(len(truth)), steps_after_start(trials, seconds)].argmax(axis=1)
    wrong: Bools = leading != truth
    return wrong


def never_sustained(trials: Trials, probability: Floats, truth: Ints) -> Bools:
    """Whether Choi and Lee's criterion is missed: the right event above 0.8 for 300 s on end."""
    right = probability[np.arange(len(truth)), :, truth] > _SUSTAINED_PROBABILITY
    lengths = streaks((right & _within(trials)).T, np.zeros(len(truth), dtype=int))
    missed: Bools = lengths.max(axis=0) * trials.step < _SUSTAINED_SECONDS
    return missed


def outcomes(model: Model, trials: Trials, results: Results) -> Outcomes:
    truth, within = true_classes(trials, model.classes)[:, None], _within(trials)
    runs, last = np.arange(len(truth)), trials.lengths - 1
    starts = np.array([[label.start] for label in trials.labels])
    since = np.arange(within.shape[1]) * trials.step - starts
    verdict = results.diagnosis
    names_event = (verdict > 0) & (verdict < len(model.classes) - 1)
    places = np.array([*model.locations, ""])[results.location]
    misplaced = (results.location != NO_LOCATION) & (
        places != np.array([[label.location or ""] for label in trials.labels])
    )
    wrong = (names_event & ((verdict != truth) | (since < 0))) | misplaced
    right = (verdict == truth) & (since >= 0) & within

    failed = np.zeros((len(runs), len(model.tags)), dtype=bool)
    failed_from = np.full(failed.shape, np.inf)
    for run, faults in enumerate(trials.faults):
        for fault in faults:
            failed[run, model.tags.index(fault.tag)] = True
            failed_from[run, model.tags.index(fault.tag)] = fault.at
    flagged = results.flagged & within[..., None]
    first_flag = np.where(flagged.any(axis=1), flagged.argmax(axis=1) * trials.step, np.inf)

    spans = Spans(model.sensors)
    late = []
    for run in np.flatnonzero(failed.any(axis=1)):
        shown, true = (
            spans.to_share(values[run, : last[run] + 1]).clip(0, 1)
            for values in (trials.noiseless, trials.truth)
        )
        for column in np.flatnonzero(failed[run]):
            passed = np.flatnonzero(np.abs(shown - true)[:, column] > _LARGE_ERROR) * trials.step
            if len(passed) and passed[0] + _FLAG_WITHIN_SECONDS <= last[run] * trials.step:
                late.append(first_flag[run, column] > passed[0] + _FLAG_WITHIN_SECONDS)
    estimated, actual = (
        spans.to_share(values[runs, last]).clip(0, 1) for values in (results.estimate, trials.truth)
    )
    return Outcomes(
        wrong_advice=(wrong & within).any(axis=1),
        confirmed_after=np.where(right, since, np.inf).min(axis=1),
        final=verdict[runs, last],
        healthy_flagged=(first_flag < failed_from).any(axis=1),
        healthy_left_flagged=(flagged[runs, last] & ~failed).sum(axis=1),
        flagged_late=np.array(late, dtype=bool),
        estimate_error=np.abs(estimated - actual)[failed],
    )


def _within(trials: Trials) -> Bools:
    return np.arange(trials.readings.shape[1]) < trials.lengths[:, None]
