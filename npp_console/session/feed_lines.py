"""What `follow` prints. It keeps only the steps that its evidence needs, so it can run for days."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError
from npp_console.session.analyst import Analyst
from npp_console.session.following import LiveFeed
from npp_console.session.opening import NO_MODEL_NOTE
from npp_console.session.requests import FollowFile
from npp_console.session.steps import Steps, StepStore, map_arrays
from npp_console.session.summary import call_at

_STEPS_AT_ONCE = 200
_BEATS_KEPT = 120
"""On each side of a step that the evidence may rest on."""
_ABNORMAL_STEPS_KEPT = 7200
"""A new verdict's evidence is sampled from all the steps since the plant left normal."""


class FeedLines:
    """A feed as plain data: a line for each new run, each step, and each change of status."""

    def __init__(self, request: FollowFile) -> None:
        self._feed = LiveFeed(request)
        self._commentary: Commentary | None = None
        self._told_status = ""

    @property
    def stale(self) -> bool:
        return self._feed.status in ("stopped", "frozen")

    def poll(self) -> Iterator[dict[str, Any]]:
        feed = self._feed
        begun, steps = feed.new_steps()
        if begun is not None:
            self._commentary = Commentary(begun.analyst)
            yield {
                "type": "run",
                "run": feed.runs,
                "plant": begun.analyst.folder.plant.id,
                "recording": str(begun.info.path),
                "warnings": begun.info.notes,
            }
        if feed.status != self._told_status:
            self._told_status = feed.status
            yield {"type": "status", "status": feed.status, "stale": self.stale}
        if steps is not None and self._commentary is not None:
            for said in self._commentary.on(steps):
                yield {"type": "step", "run": feed.runs, **said, "stale": self.stale}

    def close(self) -> None:
        self._feed.close()


class Commentary:
    """The verdict, procedures, evidence and flags at each step of one run."""

    def __init__(self, analyst: Analyst) -> None:
        if analyst.model is None:
            raise InputError(NO_MODEL_NOTE)
        self._analyst, self._model, self._state = analyst, analyst.model, analyst.start()
        self._store: StepStore | None = None

    def on(self, steps: Steps) -> Iterator[dict[str, Any]]:
        for first in range(0, len(steps), _STEPS_AT_ONCE):
            fresh = steps[first : first + _STEPS_AT_ONCE]
            block, self._state = self._analyst.advance(fresh, self._state)
            assert block.results and block.guidance
            kept = self._keep(replace(block, guidance=None))
            rows = zip(block.guidance.procedures, block.results.flagged, strict=True)
            for step, (procedures, flagged) in enumerate(rows, start=len(kept) - len(block)):
                tags = [self._model.tags[column] for column in np.flatnonzero(flagged)]
                call = call_at(self._analyst, kept, procedures, step)
                yield {**asdict(call), "faulty_sensors": tags}

    def _keep(self, block: Steps) -> Steps:
        """The earlier steps that still matter, then these."""
        if self._store is None:
            self._store = StepStore(block, expected=0)
        else:
            self._thin_out(self._store)
        self._store.write(len(self._store.steps), block)
        return self._store.steps

    def _thin_out(self, store: StepStore) -> None:
        """Evidence rests on how the plant left normal, on when its verdict came, and on now."""
        results, reach = store.steps.results, _BEATS_KEPT * self._model.design.stride
        assert results is not None
        verdicts, rows = results.diagnosis, np.arange(len(store.steps))
        last_normal = rows[verdicts == self._model.verdicts.index(NORMAL)].max(initial=0)
        last_other = rows[verdicts != verdicts[-1]].max(initial=last_normal)
        needed = (abs(rows - [[last_normal], [last_other], [rows[-1]]]) <= reach).any(axis=0)
        needed[last_normal : last_normal + _ABNORMAL_STEPS_KEPT] = True
        if np.count_nonzero(~needed) < reach:
            return
        if len(since := rows[~needed & (rows > last_normal)]):
            # Two of the steps that go stay to carry how far each reading went in all of them.
            gone, carriers = results.filtered[since], since[[0, -1]]
            results.filtered[carriers] = gone.min(axis=0), gone.max(axis=0)
            needed[carriers] = True
        store.write(0, map_arrays(lambda array: array[needed], store.steps))
