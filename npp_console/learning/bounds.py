"""Where the training runs kept the readings: in normal running, and in each event."""

import numpy as np
from scipy.optimize import nnls
from sklearn.cluster import KMeans

from npp_console.diagnosis.health import families_of, shares_of_quantity
from npp_console.diagnosis.model import Design, Envelope, Model, Precedents, Ranges, Scales
from npp_console.diagnosis.signs import LEAST_MOVE, MOVED, SLIGHT_SHARE
from npp_console.diagnosis.symptoms import LONE_MOVE
from npp_console.diagnosis.unrest import describe_load, no_load_yet, tolerance
from npp_console.diagnosis.verdict import OPENING_BEATS
from npp_console.learning.corpus import Recording, calm_runs, erratic_sensors, runs_of
from npp_console.learning.survey import healths
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import NORMAL

_FEWEST_NORMAL_RUNS = 300
_FEWEST_RUNS_OF_AN_EVENT = 100
"""Fewer runs leave much unseen that the plant can do, and it would all be called unknown."""
_COVERED = 0.998
_NARROWEST = 0.001
_ROUNDS = 3
_EVERY = 12
"""Beats. Neighbours add little to the fit. Runs take turns, since many may be timed alike."""
_LONE_SECONDS, _WITNESSED = 240.0, 0.01
_BENDS_OF_NOISE = 3
"""Noise in a recording is no witness. It shows in the median second difference."""
_ONSET_BEATS = 2
"""An event has yet to show in these, and none is confirmed so soon."""
_RUNS_FOR_RESIDUALS, _RESIDUAL_BEATS, _ODD_SHARE = 256, np.arange(-20, 60), 0.02
"""The share is of runs, at either end. Mostly an operator has just done something in those."""
_OPENING_BEATS, _PHASES = np.arange(-20, OPENING_BEATS + _ONSET_BEATS), (0, -0.5)
"""An event need not start on a beat."""
_PRECEDENTS, _MOMENTS = 64, 16
_LAST_PRECEDENT_BEAT, _LAST_PRECEDENT_SECONDS = 120, 600.0
_MOVED_UNDER_NOISE, _LEAST_UNDER_NOISE = 2 * MOVED, 2 * LEAST_MOVE
"""In use, the noise of the readings is added to both."""


def fit_envelope(recordings: list[Recording], design: Design, scales: Scales) -> Envelope | None:
    calm = [run for run in calm_runs(recordings) if not np.isnan(run).any()]
    if len(calm) < _FEWEST_NORMAL_RUNS:
        return None
    rows = []
    for number, run in enumerate(calm):
        *terms, _ = describe_load(scales, run[..., None], no_load_yet(1))
        kept = slice(number % _EVERY, None, _EVERY)
        rows.append([part[kept, :, 0].astype(float) for part in (*terms, run[..., None])])
    centre_terms, width_terms, truth = map(np.concatenate, zip(*rows, strict=True))
    fits = [_fit_sensor(centre_terms, width_terms, values) for values in truth.T]
    centre, width = (np.array(part, dtype=np.float32) for part in zip(*fits, strict=True))
    return Envelope(centre, width, _lone_shares(recordings, design))


def _fit_sensor(centre_terms: Floats, width_terms: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Each round weighs rows by the last one's width, or load changes would blur a still plant."""
    spread = np.ones((len(values), 1))
    for _ in range(_ROUNDS):
        centre = np.linalg.lstsq(centre_terms / spread, values / spread[:, 0], rcond=1e-6)[0]
        errors = np.abs(values - centre_terms @ centre)
        width = nnls(width_terms / spread, errors / spread[:, 0])[0]
        width[0] += _NARROWEST
        spread = width_terms @ width[:, None]
    return centre, width * np.quantile(errors / spread[:, 0], _COVERED)


def fit_reach(recordings: list[Recording], scales: Scales, envelope: Envelope) -> Ranges:
    """Unlike the envelope itself, this covers every line-up."""
    extremes = []
    for run in recordings:
        if run.label.event == NORMAL and run.is_sound and not np.isnan(run.truth).any():
            truth = run.truth[..., None]
            centre_terms, width_terms, _ = describe_load(scales, truth, no_load_yet(1))
            away = truth - envelope.centre @ centre_terms
            away /= tolerance(envelope.width @ width_terms)
            extremes += [away.min(axis=0).T, away.max(axis=0).T]
    return Ranges(np.min(extremes, axis=0), np.max(extremes, axis=0))


def _lone_shares(recordings: list[Recording], design: Design) -> Floats:
    shares, later = shares_of_quantity(design.sensors), round(_LONE_SECONDS / design.beat)
    lone, runs = np.zeros((2, len(design.classes)), dtype=np.float32)
    for run in (run for run in recordings if not run.faint_until):
        moves = np.abs(run.moves_after([later])[0])
        bends = np.nan_to_num(
            np.abs(np.diff(run.truth, n=2, axis=0, prepend=np.nan, append=np.nan))
        )
        is_witness = moves > _WITNESSED + _BENDS_OF_NOISE * np.median(bends, axis=0)
        row = design.classes.index(run.label.event)
        lone[row] += moves.max() > LONE_MOVE and shares @ is_witness < 1.5
        runs[row] += 1
    return lone / np.maximum(runs, 1)


def fit_ranges(recordings: list[Recording], design: Design) -> Ranges:
    shape = (len(design.classes), len(design.sensors))
    lowest, highest = np.zeros(shape, dtype=np.float32), np.ones(shape, dtype=np.float32)
    # A controller that a failed sensor misleads does what it never does in normal running.
    unmisled = [run for run in recordings if run.is_sound]
    for row, event in enumerate(design.classes[:-1]):
        chosen = runs_of(event, unmisled if event == NORMAL else recordings)
        runs = [run.truth[run.onset + _ONSET_BEATS :] for run in chosen]
        if sum(len(run) > 0 for run in runs) >= _FEWEST_RUNS_OF_AN_EVENT:
            if event == NORMAL:
                runs += [r.truth[: max(r.onset - _ONSET_BEATS, 0)] for r in unmisled]
            beats = np.concatenate(runs)
            lowest[row], highest[row] = np.fmin.reduce(beats), np.fmax.reduce(beats)
    return Ranges(lowest, highest)


def fit_residuals(recordings: list[Recording], model: Model) -> Ranges:
    """An event with too few runs is allowed any residual."""
    families = families_of(model.sensors)

    def usual_peak(residuals: Floats) -> Floats:
        """Like loops count together, or a rare mode in one of them would pass for an odd run."""
        peaks = [
            residuals[:, families == family].max(axis=(0, 1)) for family in np.unique(families)
        ]
        usual: Floats = np.quantile(peaks, 1 - _ODD_SHARE, axis=1)[families]
        return usual

    highest = np.ones((len(model.classes), len(model.sensors)), dtype=np.float32)
    lowest, rng = -highest, np.random.default_rng(0)
    for row, event in enumerate(model.design.events, start=1):
        runs = [run for run in runs_of(event, recordings) if run.onset and run.is_sound]
        if len(runs) >= _FEWEST_RUNS_OF_AN_EVENT:
            chosen = rng.permutation(len(runs))[:_RUNS_FOR_RESIDUALS].tolist()
            batches = (health for _, health in healths(model, runs, chosen, _RESIDUAL_BEATS))
            residuals = np.concatenate([(h.despiked - h.estimate) * ~h.missing for h in batches], 2)
            shown, known = residuals[_RESIDUAL_BEATS >= _ONSET_BEATS], ~_absent_from(runs)
            lowest[row, known] = -usual_peak(-shown)[known]
            highest[row, known] = usual_peak(shown)[known]
    return Ranges(lowest, highest)


def fit_openings(recordings: list[Recording], model: Model) -> Ranges:
    highest = np.ones((len(model.classes), len(model.sensors)), dtype=np.float32)
    lowest = -highest
    for row, event in enumerate(model.design.events, start=1):
        runs = runs_of(event, recordings)
        batches = (
            health
            for phase in _PHASES
            for _, health in healths(model, runs, range(len(runs)), _OPENING_BEATS + phase)
        )
        shown = np.concatenate([(h.reading - h.estimate)[_OPENING_BEATS > 0] for h in batches], 2)
        lowest[row], highest[row] = shown.min(axis=(0, 2)), shown.max(axis=(0, 2))
    return Ranges(lowest, highest)


def fit_precedents(recordings: list[Recording], design: Design) -> Precedents:
    shares, is_erratic = shares_of_quantity(design.sensors), erratic_sensors(recordings)
    last = max(_LAST_PRECEDENT_BEAT, _LAST_PRECEDENT_SECONDS / design.beat)
    beats = np.geomspace(_ONSET_BEATS + 1, last, _MOMENTS).round().astype(int).tolist()
    typical = np.full((len(design.classes), _PRECEDENTS, len(shares)), np.nan, dtype=np.float32)
    for row, event in enumerate(design.events, start=1):
        runs = [run for run in runs_of(event, recordings) if run.onset]
        if len(runs) < _FEWEST_RUNS_OF_AN_EVENT:
            continue
        is_known = ~_absent_from(runs) & ~is_erratic
        moves = np.unique(np.concatenate([run.moves_after(beats) for run in runs]), axis=0)
        if len(moves) >= _PRECEDENTS and is_known.any():
            typical[row][:, is_known] = _typical_slight_moves(moves * is_known, shares)[:, is_known]
    return Precedents(typical)


def _absent_from(runs: list[Recording]) -> Bools:
    absent: Bools = np.mean([np.isnan(run.truth).all(axis=0) for run in runs], axis=0) > 0.5
    return absent


def _typical_slight_moves(moves: Floats, shares: Floats) -> Floats:
    """Of an event that is never slight, the least that it moves."""
    moved = (np.abs(moves) > _MOVED_UNDER_NOISE) @ shares
    slight = moves[moved <= max(SLIGHT_SHARE * shares.sum(), np.sort(moved)[_PRECEDENTS - 1])]
    clusters = KMeans(_PRECEDENTS, random_state=0).fit(np.arcsinh(slight / _LEAST_UNDER_NOISE))
    typical: Floats = _LEAST_UNDER_NOISE * np.sinh(clusters.cluster_centers_)
    return typical
