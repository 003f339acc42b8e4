"""The guidance stage: observations in; procedures, alarms and safety functions out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from npp_console.guidance.advice import NOBODY, Adviser, Crew, entry_conditions
from npp_console.guidance.annunciator import Annunciator
from npp_console.guidance.commands import (
    Acknowledge,
    GoToStep,
    GuidanceCommand,
    LeaveProcedure,
    MarkStep,
    ResetAlarms,
)
from npp_console.guidance.inputs import Inputs
from npp_console.guidance.results import (
    AS_READ,
    NONE,
    TRUSTING,
    GuidanceResults,
    Observations,
    Outcome,
)
from npp_console.plant.arrays import Bools, Ints
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import TRUE, Conditions, ConditionState
from npp_console.plant.definition import UNKNOWN
from npp_console.plant.errors import InputError
from npp_console.plant.files import not_one_of
from npp_console.plant.procedures import (
    Place,
    Procedure,
    load_advice_rules,
    load_procedures,
    procedure_ids,
)
from npp_console.plant.signals import load_signals

if TYPE_CHECKING:
    from npp_console.guidance.handbook import Handbook
    from npp_console.guidance.survey import Survey

_RUNS_AT_ONCE = 16


@dataclass(frozen=True)
class GuidanceState:
    """Never changed, so it is its own checkpoint."""

    conditions: ConditionState
    annunciator: Annunciator
    done: Bools
    """For each of `Handbook.places`."""
    place: Place | None = None
    crew: Crew = NOBODY
    watching: bool = False
    emergency: bool = False


class Guide:
    """Guidance for one plant. Procedure files are read only when something needs them."""

    def __init__(
        self, folder: PlantFolder, model_tags: Sequence[str], verdicts: Sequence[str]
    ) -> None:
        plant = folder.plant
        self._folder, self._verdicts = folder, tuple(verdicts)
        self._rules = rules = load_advice_rules(folder)
        self._signals = load_signals(folder)
        of_events = (id for event in plant.events for id in (*event.at_power, *event.after_trip))
        ruled = (rules.first, *(rule.procedure for rule in rules.after_trip))
        self.procedure_ids = tuple(dict.fromkeys((*procedure_ids(folder), *ruled, *of_events)))
        self._inputs = Inputs(plant, self._signals, model_tags, verdicts, self.procedure_ids)
        self._adviser = Adviser(plant, rules, verdicts, self.procedure_ids)

    def named(self, row: Ints) -> tuple[str, ...]:
        return tuple(self.procedure_ids[index] for index in row.tolist() if index != NONE)

    def advise(self, runs: Sequence[Observations]) -> list[Ints]:
        """For whole runs with nobody keeping place: the `procedures` that `advance` would give."""
        advice: dict[int, Ints] = {}
        # Runs of like length share a batch, since all are padded to its longest.
        order = sorted(range(len(runs)), key=lambda run: len(runs[run].readings))
        for first in range(0, len(runs), _RUNS_AT_ONCE):
            batch = order[first : first + _RUNS_AT_ONCE]
            advice.update(zip(batch, self._advise([runs[run] for run in batch]), strict=True))
        return [advice[run] for run in range(len(runs))]

    def _advise(self, runs: Sequence[Observations]) -> list[Ints]:
        values = self._inputs.values(runs, [self._inputs.flags(seen) for seen in runs])
        met = self._advice.evaluate(values, self._advice.start(len(runs)))[0] == TRUE
        is_unknown = np.array([verdict == UNKNOWN for verdict in self._verdicts])
        advice = []
        for run, seen in enumerate(runs):
            steps = len(seen.readings)
            truths, entries = met[run, :steps], []
            if (is_unknown[seen.diagnosis] & ~truths[:, 0]).any():
                entries = list(self._entries)
                entered, _ = self._entry.evaluate(values[run, None, :steps], self._entry.start())
                truths = np.concatenate((truths, entered[0] == TRUE), axis=1)
            advice.append(self._adviser.procedures(truths, seen.diagnosis, entries))
        return advice

    @cached_property
    def _advice(self) -> Conditions:
        return self._inputs.conditions(self._adviser.conditions)

    @cached_property
    def _procedures(self) -> dict[str, Procedure]:
        return load_procedures(self._folder)

    @cached_property
    def _entries(self) -> dict[str, str]:
        return entry_conditions(self._procedures, self._rules)

    @cached_property
    def _entry(self) -> Conditions:
        return self._inputs.conditions(list(self._entries.values()))

    @cached_property
    def _survey(self) -> Survey:
        from npp_console.guidance.survey import Survey

        for_advice = [*self._adviser.conditions, *self._entries.values()]
        return Survey(
            self._folder,
            self._signals,
            self._inputs,
            self._rules,
            self._procedures,
            self.procedure_ids,
            for_advice,
        )

    @property
    def handbook(self) -> Handbook:
        return self._survey.handbook

    def start(self) -> GuidanceState:
        handbook = self.handbook
        return GuidanceState(
            self._survey.conditions.start(runs=2),
            Annunciator.dark(len(handbook.alarms)),
            done=np.zeros(len(handbook.places), dtype=bool),
        )

    def advance(
        self, seen: Observations, state: GuidanceState
    ) -> tuple[GuidanceResults, GuidanceState]:
        """Judge a block of at least one step."""
        survey, handbook, steps = self._survey, self.handbook, len(seen.readings)
        flagged = self._inputs.flags(seen)
        values = self._inputs.values([seen, seen], [flagged, None])
        outputs, memory = survey.conditions.evaluate(values, state.conditions)
        checks = (outputs[..., survey.checks] * Outcome.MET.value).astype(np.int8).swapaxes(0, 1)
        met = outputs[TRUSTING, :, survey.advice] == TRUE
        emergency = met[:, 0]
        tripped, injection, required = outputs[TRUSTING, :, survey.status].T == TRUE
        alarms, annunciator = state.annunciator.advance(outputs[AS_READ, :, survey.alarms] == TRUE)
        watching = emergency & self._is_watching(state)
        place = NONE if state.place is None else handbook.places[state.place]
        results = GuidanceResults(
            procedures=self._kept_advice(met, seen.diagnosis, checks, state),
            tripped=tripped,
            injection=injection,
            required=required,
            flagged=flagged,
            checks=np.ascontiguousarray(checks),
            values=outputs[..., survey.values].swapaxes(0, 1).copy(),
            first_out=np.rint(outputs[TRUSTING, :, survey.first_out]).astype(np.int8),
            alarms=alarms,
            place=np.full(steps, place, dtype=np.int16),
            done=np.packbits(state.done)[None].repeat(steps, axis=0),
            watching=watching,
        )
        if not emergency.all():
            state = replace(state, crew=NOBODY, watching=False)
        latest = bool(emergency[-1])
        return results, replace(state, conditions=memory, annunciator=annunciator, emergency=latest)

    def _is_watching(self, state: GuidanceState) -> bool:
        current = self._procedures.get(state.crew.procedure or "")
        return state.watching and not (current and current.overrides_safety_functions)

    def _kept_advice(self, met: Bools, diagnosis: Ints, checks: Ints, state: GuidanceState) -> Ints:
        """Advice that follows the user's place-keeping."""
        entries, crew = list(self._entries), state.crew
        if crew.procedure is None:
            return self._adviser.procedures(met, diagnosis, entries)
        leading = np.full(len(met), NONE)
        for transition in self._procedures[crew.procedure].foldout:
            if transition.go_to == self._rules.first:
                sent_back = checks[:, TRUSTING, self.handbook.checks[transition.when].column]
                leading[sent_back == Outcome.MET] = self.procedure_ids.index(self._rules.first)
        if self._is_watching(state):
            restoring = self.handbook.trees.governing(checks[:, TRUSTING], self.procedure_ids)
            leading = np.where(restoring == NONE, leading, restoring)
        advice = self._adviser.procedures(met, diagnosis, entries, crew, leading)
        # Place-keeping lapses when the plant is back at power.
        lapsed = ~np.logical_and.accumulate(met[:, 0])
        if lapsed.any():
            advice[lapsed] = self._adviser.procedures(met[lapsed], diagnosis[lapsed], entries)
        return advice

    def apply(self, command: GuidanceCommand, state: GuidanceState) -> GuidanceState:
        match command:
            case Acknowledge(alarm=alarm):
                ids = [each.id for each in self.handbook.alarms]
                if alarm is not None and alarm not in ids:
                    raise InputError(f"No such alarm: {not_one_of(alarm, ids)}")
                chosen = np.array([alarm in (None, id) for id in ids], dtype=bool)
                return replace(state, annunciator=state.annunciator.acknowledged(chosen))
            case ResetAlarms():
                return replace(state, annunciator=state.annunciator.reset())
            case MarkStep():
                done = state.done.copy()
                done[self.handbook.places[self._place(command)]] = command.done
                return replace(state, done=done)
            case GoToStep():
                return self._moved(state, self._place(command))
            case LeaveProcedure():
                return replace(state, place=None)

    def _place(self, command: GoToStep | MarkStep) -> Place:
        place = Place(command.procedure, command.step)
        if place not in self.handbook.places:
            raise InputError(f"There is no step {place.step} of a procedure {place.procedure}.")
        return place

    def _moved(self, state: GuidanceState, place: Place) -> GuidanceState:
        procedure, first = self._procedures[place.procedure], self._rules.first
        done = state.done.copy()
        # Coming back to a step opens it again.
        done[self.handbook.places[place]] = False
        state = replace(state, place=place, done=done)
        # An abnormal procedure can go on beside the emergency ones, but never leads them.
        if not state.emergency or procedure.family == "abnormal":
            return state
        # Nobody is advised past the first procedure without going through it.
        if procedure.id != first and first not in state.crew.visited:
            return state
        so_far = procedure.steps[: procedure.steps.index(procedure.step_by_id[place.step]) + 1]
        starts_watch = procedure.id != first or any(step.starts_safety_watch for step in so_far)
        crew = Crew(procedure.id, state.crew.visited | {procedure.id})
        return replace(state, crew=crew, watching=state.watching or starts_watch)
