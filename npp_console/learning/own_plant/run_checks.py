"""Finding runs that are duplicated or mislabelled, and choosing those to hold out."""

import hashlib

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset, LabelledRun
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.signatures import Signatures
from npp_console.plant.arrays import Bools
from npp_console.plant.definition import NORMAL

FEWEST_TO_SCORE = 5
_HELD_OUT_EVERY = 5
_RUNS_PER_BLOCK_RUN = 12
_LARGEST_BLOCK = 5
_CLEARLY_NEARER = 0.2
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
    loudness, labels = signatures.loudness, dataset.event_of_run
    sizes = np.linalg.norm(loudness, axis=1)
    shapes = loudness / np.maximum(sizes, 1e-9)[:, None]
    well_known = np.flatnonzero(np.bincount(labels) >= FEWEST_TO_SCORE)
    kept = []
    for index, run in enumerate(dataset.runs):
        distances = 1 - shapes @ shapes[index]
        distances[index] = np.inf
        # The second nearest, so that two runs filed in the same wrong place cannot vouch for it.
        nearest = {event: np.sort(distances[labels == event])[1] for event in well_known}
        own = nearest.pop(labels[index], 0.0)
        rivals = [event for event in nearest if dataset.events[event] != NORMAL]
        rival = min(rivals, key=nearest.__getitem__, default=None)
        if (
            rival is not None
            and sizes[index] > _FAINT
            and nearest[rival] < _CLEARLY_NEARER * own - 1e-2
        ):
            findings.warn(
                "Left out, as they look mislabelled", [f"{run.name} (like {dataset.events[rival]})"]
            )
        else:
            kept.append(run)
    return dataset.with_runs(kept)


def by_size(dataset: Dataset, signatures: Signatures) -> list[list[int]]:
    """For each label, its runs from the faintest to the strongest."""
    order = np.argsort(np.linalg.norm(signatures.loudness, axis=1), kind="stable")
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
