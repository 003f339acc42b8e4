"""Sessions on a live feed."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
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
from npp_console.session.summary import call_at


class LiveRun:
    """One run of a feed: its rows are recorded as they came, and diagnosed on the model's step."""

    def __init__(self, first: Arrival, title: str, recording_path: Path) -> None:
        analyst = analyst_for(first.folder)
        self._resampler = Resampler(analyst.step)
        self._recording = Recording(recording_path, first.rows)
        self._step = analyst.step
        notes = (*first.rows.notes, f"Recording to {recording_path}.")
        info = SourceInfo(
            kind="live",
            title=title,
            sensors=first.folder.plant.sensors,
            step=analyst.step,
            folder=analyst.folder,
            path=recording_path,
            notes=notes if analyst.model else (*notes, NO_MODEL_NOTE),
        )
        self._source = RecordedSource(info, self._take(first, start=0))
        self.session = Session(self._source, analyst)

    def extend(self, arrival: Arrival) -> None:
        self._source.extend(self._take(arrival, start=len(self._source)))

    def close(self) -> None:
        self._recording.close()

    def _take(self, arrival: Arrival, start: int) -> Steps:
        self._recording.append(arrival.rows)
        readings: Floats = self._resampler.advance(arrival.rows.time, arrival.rows.values)
        return Steps(np.arange(start, start + len(readings)) * float(self._step), readings)


class Follower:
    def __init__(self, request: FollowFile) -> None:
        if (recording := request.record_to) is not None:
            if recording.suffix != ".sqlite":
                raise InputError(f"Cannot record to {recording}: the name must end in .sqlite.")
            if recording.exists():
                raise InputError(f"{recording} already exists. Choose another name.")
        self.request = request
        plant = None if request.plant is None else load_plant(request.plant)
        self._feed: Feed = FollowedTable(request.path, plant, request.layout)
        self._watch = FeedWatch()
        self._run: LiveRun | None = None
        self.runs = 0
        self.status = "waiting"

    def poll(self) -> Session | None:
        """Take in new rows, for the session to advance over. Return the session of a new run."""
        arrival = self._feed.poll()
        self.status = self._watch.status(arrival, time.monotonic())
        if arrival is None:
            return None
        if self._run is not None and not arrival.starts_run:
            self._run.extend(arrival)
            return None
        self.close()
        self.runs += 1
        self._run = LiveRun(arrival, self.request.path.name, self._recording_path())
        return self._run.session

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


class FeedLines:
    """A feed as plain data: a line for each new run, each step, and each change of status."""

    def __init__(self, request: FollowFile) -> None:
        self._follower = Follower(request)
        self._session: Session | None = None
        self._told_steps = 0
        self._told_status = ""

    @property
    def stale(self) -> bool:
        return self._follower.status in ("stopped", "frozen")

    def poll(self) -> Iterator[dict[str, Any]]:
        follower = self._follower
        if session := follower.poll():
            if session.analyst is None or session.analyst.model is None:
                raise InputError(NO_MODEL_NOTE)
            self._session, self._told_steps = session, 0
            yield {
                "type": "run",
                "run": follower.runs,
                "plant": session.analyst.folder.plant.id,
                "recording": str(session.info.path),
                "warnings": session.info.notes,
            }
        if follower.status != self._told_status:
            self._told_status = follower.status
            yield {"type": "status", "status": follower.status, "stale": self.stale}
        if self._session is not None:
            self._session.advance()
            for step in range(self._told_steps, len(self._session.history)):
                yield self._step_line(self._session, step)
            self._told_steps = len(self._session.history)

    def close(self) -> None:
        self._follower.close()

    def _step_line(self, session: Session, step: int) -> dict[str, Any]:
        history = session.history
        assert session.analyst and history.results and history.guidance and history.model
        call = call_at(session.analyst, history.steps, history.guidance.procedures, step)
        flagged = np.flatnonzero(history.results.flagged[step])
        return {
            "type": "step",
            "run": self._follower.runs,
            **asdict(call),
            "faulty_sensors": [history.model.tags[column] for column in flagged],
            "stale": self.stale,
        }
