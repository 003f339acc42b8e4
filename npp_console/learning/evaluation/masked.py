"""Events whose early symptom is hidden. Failures drawn at random seldom hit that sensor."""

import zlib
from dataclasses import replace

import numpy as np

from npp_console.diagnosis.health import quantities_of
from npp_console.learning.examples import VISIBLE, Example
from npp_console.learning.trials import SECONDS_AFTER
from npp_console.plant.definition import NORMAL, Plant
from npp_console.plant.spans import Spans

_SECONDS_BEFORE = 60.0
_EARLIEST = 3


def with_masked_symptom(is_lost: bool, plant: Plant, example: Example) -> Example | None:
    """One of the first quantities to move is stuck or lost. Of three channels, two are."""
    if example.label.event == NORMAL:
        return None
    onset = round(example.label.start / plant.step)
    readings = example.readings[: onset + round(SECONDS_AFTER / plant.step) + 1].copy()
    shares = Spans(plant.inputs).to_share(readings[onset:]).clip(0, 1)
    has_moved = np.abs(shares - shares[:1]) > VISIBLE
    moved = np.flatnonzero(has_moved.any(axis=0))
    if not len(moved):
        return None
    quantities = quantities_of(plant.inputs)[0]
    in_order = quantities[moved[has_moved.argmax(axis=0)[moved].argsort(kind="stable")]]
    earliest = [*dict.fromkeys(in_order)][:_EARLIEST]
    chosen = earliest[zlib.crc32(example.name.encode(errors="replace")) % len(earliest)]
    channels = np.flatnonzero(quantities == chosen)
    # The first channel is the one that steers, and the plant would have answered its failure.
    failed = channels[1:] if len(channels) > 1 else channels
    first = max(0, onset - round(_SECONDS_BEFORE / plant.step))
    readings[first:, failed] = np.nan if is_lost else readings[first, failed]
    return replace(example, readings=readings, already_failed=tuple(failed.tolist()))
