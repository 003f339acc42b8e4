"""A drill being played: a session that hides the answer and keeps its own record."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from npp_console.drills.advisers import adviser_for
from npp_console.drills.attempt import Attempt
from npp_console.drills.playing import Played, play_recording, scenario_of
from npp_console.drills.records import InUseError, Records
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.session.commands import Declare, Role, SetNoise, TakeHint
from npp_console.session.history import SourceInfo
from npp_console.session.session import Session
from npp_console.session.simulated import SimulatedSource, is_for_simulator
from npp_console.session.sources import RecordedSource, Source
from npp_console.simulator.scenario import Action

_SECONDS_BETWEEN_SAVES = 2.0


def source_info(attempt: Attempt, played: Played) -> SourceInfo:
    plant = played.folder.plant
    return SourceInfo(
        kind="recording",
        title=attempt.drill.title,
        sensors=plant.sensors,
        step=plant.step,
        folder=played.folder,
        duration=float(played.steps.time[-1]),
        start=attempt.drill.start,
        hidden_names=played.hidden_names,
    )


class DrillSession(Session):
    def __init__(self, attempt: Attempt, records: Records) -> None:
        attempt = records.latest(attempt)
        if attempt.finished:
            raise InputError("This attempt is finished: open its debrief, or start another.")
        assignment = attempt.assignment
        folder = load_plant(assignment.plant)
        source: Source[Any]
        if assignment.samples is None:
            source = SimulatedSource(scenario_of(assignment), folder)
        else:
            played = play_recording(assignment)
            source = RecordedSource(source_info(attempt, played), played.steps)
        # A recording is paced like a simulation, so that its future does not exist to be seen.
        source.info = replace(
            source.info,
            kind="simulation",
            title=attempt.drill.title,
            start=max(attempt.reached, attempt.drill.start),
            concealed=True,
        )
        super().__init__(source, adviser_for(assignment, folder, revealed=False), attempt.entries)
        self._attempt, self._file = attempt, records.file_of(attempt)
        self._saved_journal = self.history.present.journal
        self._warned = self._finished = False
        try:
            self._file.save(attempt, "playing")
        except InUseError:
            self._file.close()
            raise
        except InputError:
            # The drill can still be played; the next save says that it is not being recorded.
            pass

    def submit(self, command: Schema, step: int | None = None, by: Role = "operator") -> None:
        if self._finished:
            raise InputError("The drill is finished.")
        meddles = isinstance(command, SetNoise) or is_for_simulator(command)
        if by == "operator" and meddles and not isinstance(command, Action):
            raise InputError("During a drill, only the instructor can do that.")
        if isinstance(command, Declare):
            self._check_declaration(command)
        if isinstance(command, TakeHint):
            taken = sum(isinstance(entry.command, TakeHint) for entry in self.history.journal)
            if taken >= len(self._attempt.drill.hints):
                raise InputError("There are no more hints.")
        super().submit(command, step, by)

    def attempt(self) -> Attempt:
        history = self.history
        return self._attempt.with_entries(history.present.journal, float(history.time[-1]))

    def played(self) -> Played:
        """What has happened so far."""
        assert self.info.folder is not None
        history = self.history
        present = history.present
        return Played(self.info.folder, history.steps, self.info.hidden_names, present.fired)

    def save(self) -> None:
        journal = self.history.present.journal
        moved = abs(self.history.time[-1] - self._attempt.reached) >= _SECONDS_BETWEEN_SAVES
        if self._finished or not (moved or journal != self._saved_journal):
            return
        self._attempt, self._saved_journal = self.attempt(), journal
        try:
            self._file.save(self._attempt, "playing")
        except InputError as error:
            if not self._warned:
                self._warned = True
                raise InputError(
                    f"{error} The drill goes on, and saving is tried again."
                ) from error
        else:
            self._warned = False

    def finish(self) -> Attempt:
        """Take no more commands. Until `keep` has the score, a crash still leaves it resumable."""
        self._finished = True
        self._attempt = self.attempt().model_copy(update={"finished": True})
        return self._attempt

    def keep(self, scored: Attempt) -> None:
        self._attempt = scored
        self._file.save(scored, "finished")
        self._file.close()

    def close(self) -> None:
        with suppress(InputError):
            if not self._finished:
                self._file.save(self.attempt(), "playing")
            elif self._attempt.score is not None:
                self.keep(self._attempt)
        self._file.close()

    def _check_declaration(self, declared: Declare) -> None:
        if unknown := [tag for tag in declared.distrusted if tag not in self.info.column]:
            raise InputError(f"No sensor is tagged {unknown[0]}.")
