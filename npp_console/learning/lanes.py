"""Cuts a stream of episodes into batches of short chunks, over which state is carried."""

from dataclasses import fields

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording, erratic_sensors
from npp_console.learning.decoys import Decoy, Decoys
from npp_console.learning.episodes import UNSURE, Episode, Instruments
from npp_console.learning.inventions import Inventor
from npp_console.learning.masks import Mask, Masks
from npp_console.learning.settings import Settings
from npp_console.learning.stories import Story, Storyteller
from npp_console.plant.arrays import Bools, Floats

# What stands beyond an episode's end: nothing to read and nothing to learn.
_PADDING = {
    "shares": np.nan,
    "truth": np.nan,
    "failed": UNSURE,
    "urgency": 0,
    "wrong": UNSURE,
    "credit": 1,
    "emphasis": 0,
    "location": -1,
}
_DIFFICULTY_MEMORY = 0.7
_DECOY_SHARE = 0.6
"""Of the episodes on a healthy plant."""


class Lanes:
    """Each lane plays one episode after another, so a batch holds every phase of a run."""

    def __init__(
        self,
        design: Design,
        recordings: list[Recording],
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        self.teller = Storyteller(design, recordings, settings.straying, rng)
        self.erratic = erratic_sensors(recordings)
        self._inventor = Inventor(design, self.teller, self.erratic, rng)
        self._instruments = Instruments(design, rng)
        self._rng, self._chunk, lanes = rng, settings.chunk, settings.lanes
        self._made_up = settings.made_up if self.teller.has_events else 0
        self._decoys = Decoys(design, recordings, self.erratic)
        self.shows_decoys = False
        self._mask_share = settings.masks
        self._masks = Masks(design, recordings, self.erratic) if settings.masks else None
        self._episodes: dict[int, Episode] = {}
        self._sources: list[int | None] = [None] * lanes
        self._positions = np.zeros(lanes, dtype=int)
        self._losses = np.zeros(lanes)

    def next_batch(self) -> tuple[Episode, Bools]:
        """Return a chunk of every lane, lanes last, and which lanes begin a new episode."""
        chunk, lanes = self._chunk, len(self._positions)
        for lane in range(lanes):
            position = self._positions[lane]
            # A short tail is dropped: it would cost a whole chunk.
            if not position or len(self._episodes[lane].shares) - position < 0.6 * chunk:
                self._begin(lane)
        arrays = {}
        for field in fields(Episode):
            pieces = [
                getattr(self._episodes[lane], field.name)[position : position + chunk]
                for lane, position in enumerate(self._positions)
            ]
            shape = (lanes, chunk, *pieces[0].shape[1:])
            batch = np.full(shape, _PADDING[field.name], dtype=pieces[0].dtype)
            for lane, piece in enumerate(pieces):
                batch[lane, : len(piece)] = piece
            arrays[field.name] = np.ascontiguousarray(np.moveaxis(batch, 0, -1))
        fresh: Bools = self._positions == 0
        self._positions += chunk
        return Episode(**arrays), fresh

    def note(self, losses: Floats) -> None:
        """Record each lane's loss on its last chunk."""
        self._losses = np.maximum(self._losses, losses)

    def _begin(self, lane: int) -> None:
        if (source := self._sources[lane]) is not None:
            difficulty = self.teller.difficulty
            change = min(self._losses[lane], 1.5) - difficulty[source]
            difficulty[source] += (1 - _DIFFICULTY_MEMORY) * change
        made_up = self._rng.random() < self._made_up
        noise = self._instruments.draw_noise()
        story = self._inventor.invent(noise) if made_up else self.teller.tell()
        decoy = self._draw_decoy(story)
        mask = {} if decoy else self._draw_mask(story)
        self._episodes[lane] = self._instruments.report(story, noise, decoy, mask)
        self._sources[lane] = story.source
        self._positions[lane] = self._losses[lane] = 0

    def _draw_mask(self, story: Story) -> Mask:
        if not self._masks or self._rng.random() > self._mask_share:
            return {}
        return self._masks.draw(story.source, self._rng)

    def _draw_decoy(self, story: Story) -> Decoy | None:
        if not self.shows_decoys or not self._decoys.symptoms:
            return None
        is_healthy = not story.made_up and story.credit[:, 0].all()
        is_due = is_healthy and self._rng.random() < _DECOY_SHARE
        return self._decoys.draw(self._rng) if is_due else None
