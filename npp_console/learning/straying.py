"""No two events are quite alike, so sound sensors drift a little from any recording of one.

They do so where like recordings differ, and by about as much: a pump's flow is the same in all.
Arrays are beats × sensors, in shares of span.
"""

from collections import defaultdict

import numpy as np
from scipy.spatial.distance import cdist

from npp_console.learning.corpus import Recording, erratic_sensors
from npp_console.learning.examples import stretched
from npp_console.plant.arrays import Bools, Floats, Ints

_NEIGHBOURS = 12
_COMPARED_SECONDS = np.array([60, 150, 300, 600, 900])
_SHARE_OF_SENSORS = 0.3
_FASTEST_A_MINUTE = 0.008
"""Well short of a slow drift, so that a failure can still be told from it."""
_AT_LIMIT = 0.003


class Straying:
    def __init__(self, recordings: list[Recording], beat: float) -> None:
        self._recordings, self._fastest = recordings, _FASTEST_A_MINUTE * beat / 60
        self._is_steady = ~erratic_sensors(recordings)
        self._neighbours = _most_alike(recordings, self._is_steady, beat)

    def draw(self, index: int, positions: Floats, rng: np.random.Generator) -> Floats:
        """What to add to a recording that is told at these beats."""
        recording = self._recordings[index]
        neighbour = self._recordings[rng.choice(self._neighbours[index])]
        truth, lag = stretched(recording.truth, positions), neighbour.onset - recording.onset
        in_both = positions.clip(max=min(len(recording.truth), len(neighbour.truth) - lag) - 1)
        gaps = stretched(neighbour.truth, in_both + lag) - stretched(recording.truth, in_both)
        count = len(self._is_steady)
        gains = rng.normal(size=count) * (rng.random(count) < _SHARE_OF_SENSORS) * self._is_steady
        is_free = np.abs(truth - 0.5) < 0.5 - _AT_LIMIT
        aims = np.nan_to_num(gaps * gains * is_free) * (positions > recording.onset)[:, None]
        stray = np.zeros_like(truth)
        for step in range(1, len(stray)):
            last = stray[step - 1]
            stray[step] = np.minimum(
                np.maximum(aims[step], last - self._fastest), last + self._fastest
            )
        stray *= is_free
        return stray


def _most_alike(recordings: list[Recording], is_steady: Bools, beat: float) -> dict[int, Ints]:
    """For each run, others of its event and location, or else itself."""
    beats, series = np.round(_COMPARED_SECONDS / beat).astype(int).tolist(), defaultdict(list)
    for index, run in enumerate(recordings):
        series[run.label.event, run.label.location].append(index)
    neighbours: dict[int, Ints] = {}
    for members in series.values():
        moves = [recordings[index].moves_after(beats)[:, is_steady].ravel() for index in members]
        ranked = np.take(members, cdist(moves, moves, "cityblock").argsort(axis=1))
        nearest = ranked[:, 1 : _NEIGHBOURS + 1] if len(members) > 1 else ranked
        neighbours.update(zip(members, nearest, strict=True))
    return neighbours
