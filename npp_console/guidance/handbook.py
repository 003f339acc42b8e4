"""A plant's procedures, alarms and safety functions, and what stored results say about them.

It is plain data, so a session can send it to the window. Results may run ahead of the step that
is asked about; nothing after that step is read.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from npp_console.guidance.checks import Basis, CheckStatus, check_status
from npp_console.guidance.forecast import TripForecast, margins, seconds_left, share_left
from npp_console.guidance.log import LogEntry, log_entries
from npp_console.guidance.results import (
    AS_READ,
    NONE,
    TRUSTING,
    AlarmState,
    GuidanceResults,
    Outcome,
    standing,
)
from npp_console.guidance.trees import SafetyStatus as SafetyStatus
from npp_console.guidance.trees import Trees, worst_challenge
from npp_console.guidance.wording import Wording
from npp_console.plant.alarms import Alarm
from npp_console.plant.arrays import last_change
from npp_console.plant.definition import Plant
from npp_console.plant.procedures import AdviceRules, Place, Procedure, place_of
from npp_console.plant.setpoints import Setpoint
from npp_console.plant.signals import PlantSignals
from npp_console.plant.units import UnitSystem

_LONGEST_LOOK_BACK = 600


@dataclass(frozen=True)
class Named:
    id: str
    title: str


@dataclass(frozen=True)
class Advice:
    procedures: tuple[Named, ...]
    """The one to be in, then those to expect."""
    tripped: bool
    injection: bool
    required: bool
    side: Named | None
    """The instrument-failure procedure, while a controlling channel is flagged."""
    side_tags: tuple[str, ...]

    @property
    def emergency(self) -> bool:
        return self.tripped or self.injection or self.required


@dataclass(frozen=True)
class EntryStatus:
    procedure: Procedure
    checks: tuple[CheckStatus, ...]
    met: int
    available: int
    satisfied: bool

    @property
    def has_symptom(self) -> bool:
        """Conditions such as "letdown is normal" mean nothing without the leading one."""
        return self.satisfied or (bool(self.checks) and self.checks[0].finding == "met")


@dataclass(frozen=True)
class AlarmStatus:
    alarm: Alarm
    state: AlarmState
    since: float
    """When it came in or, if it has cleared, when it went."""
    tags: tuple[str, ...]
    suspect_tags: tuple[str, ...]
    """The flagged sensors that it comes from."""

    @property
    def stands(self) -> bool:
        return self.state in (AlarmState.NEW, AlarmState.ACKNOWLEDGED)


@dataclass(frozen=True)
class FirstOut:
    step: int
    cause: str
    inferred: bool
    """Worked out from the readings, for a plant with no first-out indication."""

    @property
    def text(self) -> str:
        return f"{self.cause} (inferred)" if self.inferred else self.cause


@dataclass(frozen=True)
class SetpointLine:
    name: str
    value: float


@dataclass(frozen=True)
class Handbook:
    plant: Plant
    signals: PlantSignals
    rules: AdviceRules
    procedures: dict[str, Procedure]
    procedure_ids: tuple[str, ...]
    places: dict[Place, int]
    controls: dict[Place, dict[str, str]]
    """Ids and names of this plant's controls that each step calls for."""
    checks: dict[str, Basis]
    trees: Trees
    alarms: tuple[Alarm, ...]
    setpoints: tuple[Setpoint, ...]
    tripping: dict[int, Setpoint]
    """By their columns in `GuidanceResults.values`."""

    def title(self, id: str) -> str:
        return self.procedures[id].title if id in self.procedures else ""

    def wording(self, system: UnitSystem) -> Wording:
        return Wording(self.signals.units, system)

    @cached_property
    def setpoint_lines(self) -> dict[str, tuple[SetpointLine, ...]]:
        lines: dict[str, tuple[SetpointLine, ...]] = {}
        for setpoint in self.setpoints:
            for tag in setpoint.tags:
                lines[tag] = (*lines.get(tag, ()), SetpointLine(setpoint.name, setpoint.value))
        return lines

    def advice(self, results: GuidanceResults, step: int) -> Advice:
        ids = [self.procedure_ids[index] for index in results.procedures[step] if index != NONE]
        side = self.rules.instrument_failure
        side_tags = self.flagged_among(self.signals.controlling, results, step)
        return Advice(
            tuple(Named(id, self.title(id)) for id in ids),
            bool(results.tripped[step]),
            bool(results.injection[step]),
            bool(results.required[step]),
            Named(side, self.title(side)) if side_tags else None,
            side_tags,
        )

    def flagged_among(
        self, tags: tuple[str, ...], results: GuidanceResults, step: int
    ) -> tuple[str, ...]:
        flagged = {self.plant.tags[column] for column in results.flagged[step].nonzero()[0]}
        return tuple(tag for tag in tags if tag in flagged)

    def check(
        self,
        text: str,
        when: str | None,
        results: GuidanceResults,
        step: int,
        use_flags: bool = True,
    ) -> CheckStatus:
        if when is None:
            return CheckStatus(text, "by hand")
        return check_status(text, self.checks[when], results, step, use_flags)

    def entry(
        self, id: str, results: GuidanceResults, step: int, use_flags: bool = True
    ) -> EntryStatus:
        procedure = self.procedures[id]
        entries = procedure.entry
        checks = [self.check(each.text, each.when, results, step, use_flags) for each in entries]
        met = [check.finding == "met" for check in checks]
        essential = (is_met for each, is_met in zip(entries, met, strict=True) if each.essential)
        available = sum(check.finding != "unavailable" for check in checks)
        satisfied = sum(met) >= procedure.entry_needs and all(essential)
        return EntryStatus(procedure, tuple(checks), sum(met), available, satisfied)

    @cached_property
    def _places_in_order(self) -> list[Place]:
        return list(self.places)

    def place(self, results: GuidanceResults, step: int) -> Place | None:
        index = results.place[step]
        return None if index == NONE else self._places_in_order[index]

    def done(self, results: GuidanceResults, step: int) -> set[Place]:
        indices = np.unpackbits(results.done[step].astype(np.uint8)).nonzero()[0]
        return {self._places_in_order[index] for index in indices}

    def next_place(self, place: Place, obtained: bool) -> Place | None:
        """Where a step leads, with or without its expected response. None at the end."""
        procedure = self.procedures[place.procedure]
        step = procedure.step_by_id[place.step]
        if target := step.then if obtained else step.otherwise_go_to:
            return place_of(target, self.procedures)
        later = procedure.steps[procedure.steps.index(step) + 1 :]
        return Place(procedure.id, later[0].id) if later else None

    def safety(
        self, results: GuidanceResults, step: int, use_flags: bool = True, units: UnitSystem = "SI"
    ) -> list[SafetyStatus]:
        statuses = self.trees.statuses(
            results.checks[step], bool(results.watching[step]), use_flags
        )
        fill = self.wording(units).fill
        return [
            replace(each, reason=fill(each.reason), unchecked=tuple(map(fill, each.unchecked)))
            for each in statuses
        ]

    def challenge(
        self, results: GuidanceResults, step: int, use_flags: bool = True, units: UnitSystem = "SI"
    ) -> SafetyStatus | None:
        return worst_challenge(self.safety(results, step, use_flags, units))

    def alarms_at(
        self, results: GuidanceResults, step: int, use_flags: bool = True
    ) -> list[AlarmStatus]:
        """The listed alarms: standing before cleared, then by priority, then the newest first."""
        listed = []
        for index in results.alarms[step].nonzero()[0]:
            alarm, state = self.alarms[index], AlarmState(results.alarms[step, index])
            suspects = self.suspects(alarm, results, step) if use_flags else ()
            changed = last_change(standing(results.alarms[: step + 1, index])) * self.plant.step
            listed.append(
                AlarmStatus(alarm, state, changed, self.checks[alarm.when].tags, suspects)
            )
        return sorted(listed, key=lambda each: (not each.stands, each.alarm.priority, -each.since))

    def suspects(self, alarm: Alarm, results: GuidanceResults, step: int) -> tuple[str, ...]:
        """The flagged sensors without which the alarm would not stand."""
        basis = self.checks[alarm.when]
        if results.checks[step, TRUSTING, basis.column] == Outcome.MET:
            return ()
        return self.flagged_among(basis.tags, results, step)

    def time_to_trip(
        self, results: GuidanceResults, step: int, use_flags: bool = True
    ) -> TripForecast | None:
        """The nearest trip setpoint, if a reading is heading for one."""
        if results.tripped[step] or results.injection[step] or results.required[step]:
            return None
        first = max(step + 1 - _LONGEST_LOOK_BACK, 0)
        recent = results.values[first : step + 1, TRUSTING if use_flags else AS_READ]
        forecasts = []
        for column, setpoint in self.tripping.items():
            seconds = seconds_left(margins(setpoint, recent[:, column]), self.plant.step)
            if seconds is not None:
                forecasts.append(TripForecast(seconds, setpoint.name, setpoint.tags[0]))
        return min(forecasts, key=lambda forecast: forecast.seconds, default=None)

    def first_out(self, results: GuidanceResults, step: int) -> FirstOut | None:
        """What tripped the reactor, for as long as it stays tripped."""
        if not results.tripped[step]:
            return None
        trip = last_change(results.tripped[: step + 1])
        if self.signals.first_out:
            causes = self.plant.sensor_by_tag[self.signals.first_out].states
            if 0 < (cause := results.first_out[step]) < len(causes):
                return FirstOut(trip, causes[cause][:1].upper() + causes[cause][1:], inferred=False)
        near: dict[Setpoint, float] = {}
        for column, setpoint in self.tripping.items():
            share = share_left(margins(setpoint, results.values[: trip + 1, TRUSTING, column]))
            if share is not None:
                near[setpoint] = share
        # Of several setpoints on one quantity, the one passed furthest was reached first.
        if len({setpoint.tags for setpoint in near}) == 1:
            return FirstOut(trip, min(near, key=near.__getitem__).name, inferred=True)
        return FirstOut(trip, "Not determined", inferred=False)

    def log(
        self,
        results: GuidanceResults,
        step: int,
        since: int = 0,
        use_flags: bool = True,
        units: UnitSystem = "SI",
    ) -> list[LogEntry]:
        """What happened from step `since` to `step`, in order."""
        return log_entries(self, results, since, step, use_flags, units)
