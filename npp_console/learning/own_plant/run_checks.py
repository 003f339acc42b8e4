"""Finding runs that are duplicated or mislabelled, and choosing those to hold out."""

import hashlib

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset, LabelledRun
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.signatures import Signatures
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import NORMAL

FEWEST_TO_SCORE = 5
_HELD_OUT_EVERY = 5
_RUNS_PER_BLOCK_RUN = 12
_LARGEST_BLOCK = 5
_CLEARLY_NEARER = 0.2
_SLIGHT = 0.01
_AS_CALM = 1.2
_FAR_FROM_CALM = 10.0
_FEW_COLUMNS = 0.1
_FAINT = 1.0
"""A run whose signature is smaller than this has no shape to compare."""


def without_duplicates(dataset: Dataset, findings: Findings) -> Dataset:
    alike: dict[bytes, list[LabelledRun]] = {}
    for run in dataset.runs:
        alike.setdefault(hashlib.sha1(run.values.tobytes()).digest(), []).append(run)
    kept = []
    for first, *others in alike.values():
        if any(other.label.event != first.label.event for other in others):
            findings.warn(
                "Left out, as they are duplicates with different labels, so mislabelled",
                [" = ".join(run.name for run in (first, *others))],
            )
            kept += [run for run in (first, *others) if run.label.event == NORMAL][:1]
        else:
            duplicates = [f"{other.name} (of {first.name})" for other in others]
            findings.warn("Left out, as they are duplicates", duplicates)
            kept.append(first)
    return dataset.with_runs(kept)


def without_mislabelled(dataset: Dataset, signatures: Signatures, findings: Findings) -> Dataset:
    """Compares the shapes of runs' signatures, since their sizes vary with the event's."""
    sizes, labels = signatures.sizes, dataset.event_of_run
    shapes = signatures.loudness / np.maximum(sizes, 1e-9)[:, None]
    well_known = np.flatnonzero(np.bincount(labels) >= FEWEST_TO_SCORE)
    looks_normal = _looks_normal(dataset, sizes)
    kept = []
    for index, run in enumerate(dataset.runs):
        distances = 1 - shapes @ shapes[index]
        distances[index] = np.inf
        # The second nearest, so that two runs filed in the same wrong place cannot vouch for it.
        nearest = {event: np.sort(distances[labels == event])[1] for event in well_known}
        own = nearest.pop(labels[index], 0.0)
        likenesses = [
            dataset.events[event]
            for event in sorted(nearest, key=nearest.__getitem__)
            if nearest[event] + _SLIGHT < _CLEARLY_NEARER * own
            and sizes[index] > _FAINT
            and dataset.events[event] != NORMAL
        ]
        if like := NORMAL if looks_normal[index] else next(iter(likenesses), None):
            findings.warn("Left out, as they look mislabelled", [f"{run.name} (like {like})"])
        else:
            kept.append(run)
    return dataset.with_runs(kept)


def _looks_normal(dataset: Dataset, sizes: Floats) -> Bools:
    """Runs of an event that move no more than normal runs do, unlike the rest of their event."""
    if dataset.is_normal.sum() < FEWEST_TO_SCORE:
        return np.zeros(len(sizes), dtype=bool)
    calm, labels = np.median(sizes[dataset.is_normal]), dataset.event_of_run
    usual = np.array([np.median(sizes[labels == event]) for event in range(len(dataset.events))])
    found: Bools = (sizes <= _AS_CALM * calm) & (usual[labels] > _FAR_FROM_CALM * calm)
    return found


def note_alike_normal_runs(dataset: Dataset, signatures: Signatures, findings: Findings) -> None:
    if dataset.is_normal.sum() < 2:
        return
    firsts = dataset.firsts[dataset.is_normal]
    spread = np.ptp(firsts, axis=0) > _SLIGHT * np.abs(firsts).max(axis=0)
    moves = np.abs(signatures.change[dataset.is_normal]).max(axis=(0, 1)) > _SLIGHT
    if (spread | moves).mean() < _FEW_COLUMNS:
        findings.warn(
            "These runs are near-identical, so the model knows one state of normal running and "
            "their score says little. Add runs at other powers and with load changes",
            [f"{NORMAL} ({dataset.is_normal.sum()})"],
        )


def by_size(dataset: Dataset, signatures: Signatures) -> list[list[int]]:
    """For each label, its runs from the faintest to the strongest."""
    order = np.argsort(signatures.sizes, kind="stable")
    labels = dataset.event_of_run[order]
    return [order[labels == event].tolist() for event in range(len(dataset.events))]


def choose_held_out(dataset: Dataset, signatures: Signatures, findings: Findings) -> Bools:
    """A fifth of each event's runs, in blocks of like size, since neighbours are near copies."""
    held_out = np.zeros(len(dataset.runs), dtype=bool)
    for event, runs in zip(dataset.events, by_size(dataset, signatures), strict=True):
        if len(runs) < FEWEST_TO_SCORE:
            findings.warn(
                f"Too few runs to score (fewer than {FEWEST_TO_SCORE}), so all of them train",
                [f"{event} ({len(runs)})"],
            )
            continue
        block = min(max(1, len(runs) // _RUNS_PER_BLOCK_RUN), _LARGEST_BLOCK)
        blocks = np.arange(len(runs)) // block
        held_out[runs] = blocks % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2
    return held_out
