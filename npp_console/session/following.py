"""A live feed: its rows are recorded as they came, and put on the model's step."""

import time
from pathlib import Path

import numpy as np

from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import check_writable
from npp_console.runs.live.feed import Arrival, Feed, FeedWatch
from npp_console.runs.live.followed import FollowedTable
from npp_console.runs.live.recording import Recording, new_recording_path
from npp_console.runs.resampling import Resampler
from npp_console.session.history import SourceInfo
from npp_console.session.opening import NO_MODEL_NOTE, analyst_for
from npp_console.session.requests import FollowFile
from npp_console.session.session import Session
from npp_console.session.sources import RecordedSource
from npp_console.session.steps import Steps


class LiveRun:
    """One run of a feed. It keeps no steps."""

    def __init__(self, first: Arrival, title: str, recording_path: Path) -> None:
        self.analyst = analyst = analyst_for(first.folder)
        notes = (*first.rows.notes, f"Recording to {recording_path}.")
        self.info = SourceInfo(
            kind="live",
            title=title,
            sensors=first.folder.plant.sensors,
            step=analyst.step,
            folder=analyst.folder,
            path=recording_path,
            notes=notes if analyst.model else (*notes, NO_MODEL_NOTE),
        )
        self._resampler = Resampler(analyst.step)
        self._recording = Recording(recording_path, first.rows)
        self._steps = 0

    def take(self, arrival: Arrival) -> Steps:
        self._recording.append(arrival.rows)
        readings = self._resampler.advance(arrival.rows.time, arrival.rows.values)
        start, self._steps = self._steps, self._steps + len(readings)
        return Steps(np.arange(start, self._steps) * float(self.info.step), readings)

    def close(self) -> None:
        self._recording.close()


class LiveFeed:
    def __init__(self, request: FollowFile) -> None:
        if (recording := request.record_to) is not None:
            if recording.suffix.lower() != ".sqlite":
                raise InputError(f"Cannot record to {recording}: the name must end in .sqlite.")
            if recording.exists():
                raise InputError(f"{recording} already exists. Choose another name.")
            check_writable(recording, overwrite=False)
        self.request = request
        plant = None if request.plant is None else load_plant(request.plant)
        self._feed: Feed = FollowedTable(request.path, plant, request.layout)
        self._watch = FeedWatch()
        self._run: LiveRun | None = None
        self.runs = 0
        self.status = "waiting"

    def new_steps(self) -> tuple[LiveRun | None, Steps | None]:
        """The run that has just begun, if one has, and the steps of any rows that have come."""
        arrival = self._feed.poll()
        self.status = self._watch.status(arrival, time.monotonic())
        if arrival is None:
            return None, None
        if self._run is not None and not arrival.starts_run:
            return None, self._run.take(arrival)
        self.close()
        self.runs += 1
        self._run = LiveRun(arrival, self.request.path.name, self._recording_path())
        return self._run, self._run.take(arrival)

    def close(self) -> None:
        if self._run is not None:
            self._run.close()
            self._run = None

    def _recording_path(self) -> Path:
        """The name asked for; the runs after a restart are numbered, around any that exist."""
        if self.request.record_to is None:
            return new_recording_path()
        path = first = self.request.record_to
        number = self.runs
        while self.runs > 1 and path.exists():
            path = first.with_stem(f"{first.stem}-{number}")
            number += 1
        return path


class Follower(LiveFeed):
    """A feed with a session for each run, which keeps all of it for the window."""

    _source: RecordedSource

    def poll(self) -> Session | None:
        """Take in new rows, for the session to advance over. Return the session of a new run."""
        begun, steps = self.new_steps()
        if steps is None:
            return None
        if begun is None:
            self._source.extend(steps)
            return None
        self._source = RecordedSource(begun.info, steps)
        return Session(self._source, begun.analyst)
