"""Replaying a finished attempt for its score and its debrief."""

from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter

from npp_console.drills.advisers import WrongAdviser, adviser_for
from npp_console.drills.attempt import Attempt
from npp_console.drills.debrief import ADVISER, ALARM, MODEL_ANSWER, TRAINEE, TRUTH, Debrief
from npp_console.drills.playing import Played, model_actions, play, with_model_declaration
from npp_console.drills.running import source_info
from npp_console.drills.scoring import clock_starts, onset, score
from npp_console.guidance.commands import Acknowledge, MarkStep, ResetAlarms
from npp_console.plant.conditions import names_in
from npp_console.plant.definition import NORMAL
from npp_console.plant.files import Schema
from npp_console.plant.units import UnitSystem
from npp_console.session.commands import Declare
from npp_console.session.reports.rows import Row
from npp_console.session.reports.timeline import diagnosis_rows, plant_rows, summary_of, trend
from npp_console.session.session import Session
from npp_console.session.simulated import is_for_simulator
from npp_console.session.sources import RecordedSource
from npp_console.session.wording import Wording, clock, event_name

_MOST_TRENDS = 8
_ROUTINE = (Acknowledge, ResetAlarms, MarkStep)
_ADVISER_NOTES = {
    "on": "The adviser was on.",
    "off": "The adviser was off. The timeline shows what it would have said.",
    "after_commit": "The adviser was hidden until you declared. The timeline shows all its calls.",
}


@dataclass(frozen=True)
class Replay:
    attempt: Attempt
    """With its score."""
    played: Played
    model_answer: Attempt
    model_played: Played


def replay(attempt: Attempt) -> Replay:
    return _replay(attempt.model_copy(update={"score": None}).model_dump_json(exclude_none=True))


# Finishing a drill and opening its debrief need the same replay, one after the other.
@lru_cache(maxsize=1)
def _replay(stored: str) -> Replay:
    attempt = Attempt.model_validate_json(stored)
    model_answer = model_actions(attempt.assignment)
    played, model_played = play([attempt, model_answer])
    return Replay(
        attempt.model_copy(update={"score": score(attempt, played)}),
        played,
        with_model_declaration(model_answer, clock_starts(attempt.drill, model_played)),
        model_played,
    )


def trainee_rows(attempt: Attempt, wording: Wording) -> list[Row]:
    return [
        Row(entry.time, TRAINEE, wording.describe(entry.command))
        for entry in attempt.entries
        if entry.by == "operator" and not isinstance(entry.command, _ROUTINE)
    ]


class DebriefSession(Session):
    """An ordinary recording of the attempt, with its true values."""

    def __init__(self, attempt: Attempt) -> None:
        self.replay = replay(attempt)
        played, drill = self.replay.played, attempt.drill
        title = f"Debrief: {drill.topic or drill.title}"
        info = replace(source_info(attempt, played), title=title, notes=())
        # The simulator has already acted on its commands.
        journal = [
            entry
            for entry in attempt.entries
            if drill.scenario is None or not is_for_simulator(entry.command)
        ]
        adviser = adviser_for(attempt.assignment, played.folder, revealed=True)
        super().__init__(RecordedSource(info, played.steps), adviser, journal)

    def debrief(self, units: UnitSystem = "SI") -> Debrief:
        self.advance()
        attempt, history = self.replay.attempt, self.history
        assert attempt.score is not None
        summary = summary_of(history, self.analyst, units)
        wording = Wording(self.info)
        rows = [
            *self._truth_rows(wording),
            *(replace(row, kind=ALARM) for row in plant_rows(history)),
            *(diagnosis_rows(summary, ADVISER) if summary else ()),
            *trainee_rows(attempt, wording),
            *self._model_rows(wording),
        ]
        if attempt.reached < history.time[-1]:
            rows.append(Row(attempt.reached, TRAINEE, "Finished; the plant ran on untouched"))
        evidence = [tag for call in summary.timeline for tag in call.evidence] if summary else []
        return Debrief(
            attempt,
            attempt.score,
            self._truth(wording),
            self._adviser_note(),
            sorted(rows, key=attrgetter("time")),
            [trend(history, tag, units) for tag in self._tags_to_plot(evidence)],
        )

    def _truth(self, wording: Wording) -> str:
        drill, played = self.replay.attempt.drill, self.replay.played
        answer = drill.answer
        name = event_name(played.folder.plant, answer.event, answer.location)
        event = (
            "The plant was healthy"
            if answer.event == NORMAL
            else f"{name}, from {clock(onset(drill, played))}"
        )
        failed = "; ".join(map(wording.sensor, answer.all_sensors))
        return f"{event}. Failed: {failed}." if failed else f"{event}."

    def _adviser_note(self) -> str:
        if isinstance(self.analyst, WrongAdviser):
            decoy = event_name(self.analyst.folder.plant, self.analyst.decoy)
            return f"The adviser was deliberately wrong: it was made to say “{decoy}”."
        return _ADVISER_NOTES[self.replay.attempt.assignment.adviser]

    def _truth_rows(self, wording: Wording) -> list[Row]:
        attempt, played = self.replay.attempt, self.replay.played
        entries = attempt.entries
        by_trainee = [entry.command for entry in entries if entry.by == "operator"]
        happened = [(time, command) for time, command in played.fired if command not in by_trainee]
        happened += [
            (entry.time, entry.command)
            for entry in entries
            if entry.by == "instructor" and not any(entry.command == one for _, one in played.fired)
        ]
        rows = [Row(time, TRUTH, wording.describe(command)) for time, command in happened]
        answer = attempt.drill.answer
        if attempt.drill.scenario is None and answer.event != NORMAL:
            name = event_name(played.folder.plant, answer.event, answer.location)
            rows.append(Row(onset(attempt.drill, played), TRUTH, name))
        return rows

    def _model_rows(self, wording: Wording) -> list[Row]:
        actions = self.replay.attempt.drill.answer.action
        done: list[tuple[float, Schema]] = [
            (time, one) for time, one in self.replay.model_played.fired if one in actions
        ]
        done += [
            (entry.time, entry.command)
            for entry in self.replay.model_answer.entries
            if isinstance(entry.command, Declare)
        ]
        return [Row(time, MODEL_ANSWER, wording.describe(command)) for time, command in done]

    def _tags_to_plot(self, evidence: list[str]) -> list[str]:
        """The failed sensors, what the drill is judged on, and what gave the event away."""
        drill = self.replay.attempt.drill
        conditions = [
            *(text for task in drill.task for text in (task.cue, task.before) if text),
            *(text for outcome in drill.outcome for text in (outcome.always, outcome.at_end)),
            *(forbidden.when for forbidden in drill.forbidden),
        ]
        judged = [name for text in conditions for name in names_in(text)]
        tags = dict.fromkeys([*drill.answer.all_sensors, *drill.answer.trends, *judged, *evidence])
        return [tag for tag in tags if tag in self.info.column][:_MOST_TRENDS]
