"""Choosing the columns that the model reads."""

from collections.abc import Sequence

import numpy as np

from npp_console.learning.own_plant.columns import ANSWER_WARNING, find_originals
from npp_console.learning.own_plant.dataset import Dataset
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.signatures import Signatures
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import NORMAL, Sensor

MOST_READ_WHOLE = 100
"""With up to this many usable columns the model reads them all; with more, the best few."""
BEST_FEW = 64
_MOST_LISTED = 200
_AT_ONCE_STEPS = 2
_NEARLY_ALL = 0.9
_MOST_NORMAL_RUNS = 0.75
_ENOUGH_EVIDENCE = 0.5
_MOST_RUNS_UNSEEN = 0.25
_MOST_LAST_RESORTS = 12


def choose_inputs(
    dataset: Dataset, sensors: Sequence[Sensor], signatures: Signatures, findings: Findings
) -> list[Sensor]:
    """The sensors to list in the plant, with `model_input` set."""
    is_lamp = np.array([bool(sensor.states) for sensor in sensors])
    is_answer = _looks_like_the_answer(dataset, is_lamp)
    evidence = _evidence(dataset, signatures)

    # Of copies, the one that noise harms least is kept; among equals, the first.
    clarity = np.round(np.log(np.abs(signatures.change).max(axis=(0, 1)) / signatures.noise + 1e-9))
    order = np.lexsort((-clarity, is_answer)).tolist()
    originals = find_originals(dataset, order)
    is_copy = np.isin(np.arange(len(sensors)), list(originals))
    is_candidate = ~is_copy & ~is_answer
    chosen = np.flatnonzero(is_candidate).tolist()
    if len(chosen) > MOST_READ_WHOLE:
        measurements = np.flatnonzero(is_candidate & ~is_lamp).tolist()
        chosen = _most_telling(evidence, measurements, BEST_FEW)
    chosen += _last_resorts(dataset, evidence, chosen, ~is_copy & ~is_answer)
    chosen += _last_resorts(dataset, evidence, chosen, ~is_copy)

    is_chosen = np.isin(np.arange(len(sensors)), chosen)
    tags = dataset.tags
    copies = [f"{tags[copy]} (of {tags[original]})" for copy, original in sorted(originals.items())]
    findings.leave_out("as they are copies", copies)
    findings.leave_out(
        "as they look like the answer", dataset.named(is_answer & ~is_chosen & ~is_copy)
    )
    findings.leave_out(
        "as they are on/off flags", dataset.named(is_candidate & ~is_chosen & is_lamp)
    )
    findings.leave_out(
        "as others tell the events apart better under noise",
        dataset.named(is_candidate & ~is_chosen & ~is_lamp),
    )
    findings.warn(ANSWER_WARNING, dataset.named(is_answer & ~is_chosen))
    findings.warn(
        "These look like the answer rather than a measurement, but nothing else tells some events "
        "apart, so the model reads them. If the plant has no such instrument, set model_input = "
        "false in plant.toml and train again with --retrain",
        dataset.named(is_answer & is_chosen),
    )
    spare = np.flatnonzero(~is_chosen & ~is_copy)
    spare = spare[np.argsort(-evidence[..., spare].sum(axis=(0, 1)))[: _MOST_LISTED - len(chosen)]]
    listed: list[int] = sorted(spare.tolist())
    unread = [sensors[column].model_copy(update={"model_input": False}) for column in listed]
    return [*(sensors[column] for column in sorted(chosen)), *unread]


def _looks_like_the_answer(dataset: Dataset, is_lamp: Bools) -> Bools:
    """Exactly zero in normal running, yet on from the first moment of an event of any size.

    That is a break flow or a malfunction switch: a true instrument lags, or has a background.
    """
    rest = np.where(is_lamp, dataset.usual.round(), 0)
    at_rest = (dataset.lows == rest) & (dataset.highs == rest)
    if dataset.is_normal.any():
        is_idle = at_rest[dataset.is_normal].mean(axis=0) >= _MOST_NORMAL_RUNS
    else:
        is_idle = at_rest.any(axis=0)
    first_moments = (run.values[: dataset.onset(run) + _AT_ONCE_STEPS + 1] for run in dataset.runs)
    at_once = np.array(
        [(np.abs(rows[-_AT_ONCE_STEPS:] - rest) > 0).any(axis=0) for rows in first_moments]
    )
    shares = [
        at_once[dataset.event_of_run == index].mean(axis=0)
        for index, event in enumerate(dataset.events)
        if event != NORMAL
    ]
    found: Bools = is_idle & (np.max(shares, axis=0) >= _NEARLY_ALL)
    return found


def _evidence(dataset: Dataset, signatures: Signatures) -> Floats:
    """Runs × rivals × columns, from 0 to 1: how well a column parts a run from a rival's runs.

    The rivals are the labels and, last, a plant in which nothing moves.
    """
    change = signatures.change
    groups = [change[dataset.event_of_run == event] for event in range(len(dataset.events))]
    evidence = np.empty((len(change), len(groups) + 1, change.shape[2]), dtype=np.float32)
    for rival, group in enumerate([*groups, np.zeros_like(change[:1])]):
        low, high = np.percentile(group, [10, 90], axis=0)
        apart = (
            np.maximum(np.maximum(low - change, change - high), 0).max(axis=1) / signatures.noise
        )
        evidence[:, rival] = apart / (apart + 1)
    evidence[np.arange(len(change)), dataset.event_of_run] = 0
    evidence[dataset.is_normal, -1] = 0
    return evidence


def _most_telling(evidence: Floats, candidates: list[int], count: int) -> list[int]:
    """Each next column is the one that adds most to the runs that are still hardest to tell."""
    pairs = evidence[..., candidates].reshape(-1, len(candidates))
    gathered = np.zeros(len(pairs), dtype=np.float32)
    is_free = np.ones(len(candidates), dtype=bool)
    for _ in range(min(count, len(candidates))):
        gains = (1 / (1 + gathered) ** 2) @ pairs
        best = int(np.argmax(np.where(is_free, gains, -1)))
        is_free[best] = False
        gathered += pairs[:, best]
    return [candidates[index] for index in np.flatnonzero(~is_free)]


def _last_resorts(
    dataset: Dataset, evidence: Floats, chosen: list[int], allowed: Bools
) -> list[int]:
    """Further columns, only for events that the chosen ones cannot tell from some rival."""
    added: list[int] = []
    for event in np.flatnonzero(np.array(dataset.events) != NORMAL):
        own = evidence[dataset.event_of_run == event]
        for rival in range(evidence.shape[1]):
            unseen = own[:, rival, [*chosen, *added]].sum(axis=1) < _ENOUGH_EVIDENCE
            if unseen.mean() <= _MOST_RUNS_UNSEEN or len(added) >= _MOST_LAST_RESORTS:
                continue
            gains = np.median(own[unseen, rival], axis=0) * allowed
            if gains.max() >= _ENOUGH_EVIDENCE:
                added.append(int(gains.argmax()))
    return added
