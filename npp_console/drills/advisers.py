"""The adviser as a drill may have it: held back until the trainee commits, or wrong."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from npp_console.diagnosis.evidence import Explanation
from npp_console.diagnosis.flags import Flag
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import NO_LOCATION, Results
from npp_console.drills.attempt import Assignment, commits
from npp_console.plant.arrays import Bools
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import DIAGNOSING, NORMAL
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.plant.units import UnitSystem
from npp_console.session.analyst import Analyst, AnalystState, load_model
from npp_console.session.opening import analyst_for
from npp_console.session.steps import Steps

# On a healthy plant, the wrong adviser takes about as long to name an event as a real one would.
_SECONDS_TO_FALSE_CALL = 30.0


def adviser_for(assignment: Assignment, folder: PlantFolder, revealed: bool) -> Analyst:
    """A debrief reveals what a hidden adviser would have said, and what a wrong one did say."""
    mode = assignment.adviser
    if mode == "off" and not revealed:
        return Analyst(folder, None)
    if mode == "wrong":
        return WrongAdviser(folder, load_model(folder), assignment)
    if mode == "after_commit" and not revealed and folder.model_path.exists():
        return HeldBackAdviser(folder, load_model(folder))
    return analyst_for(folder)


@dataclass(frozen=True)
class _Committed(AnalystState):
    """The trainee has declared an event."""


class HeldBackAdviser(Analyst):
    """The model runs from the start, but nothing that it finds is shown or advised on yet."""

    def takes(self, command: Schema) -> bool:
        return commits(command) or super().takes(command)

    def apply(self, command: Schema, state: AnalystState) -> AnalystState:
        if commits(command):
            return _Committed(state.pipeline, state.guidance, state.overrules, state.recognised)
        return super().apply(command, state)

    def diagnose(self, block: Steps, state: AnalystState) -> tuple[Steps, AnalystState]:
        block, state = super().diagnose(block, state)
        results = block.results
        if isinstance(state, _Committed) or results is None or self.model is None:
            return block, state
        blank = replace(
            results,
            probability=np.zeros_like(results.probability),
            diagnosis=np.full_like(results.diagnosis, self.model.verdicts.index(DIAGNOSING)),
            location=np.full_like(results.location, NO_LOCATION),
            confidence=np.zeros_like(results.confidence),
            foreign=np.zeros_like(results.foreign),
            consistency=np.ones_like(results.consistency),
            flagged=np.zeros_like(results.flagged),
            estimate=np.full_like(results.estimate, np.nan),
            filtered=self.inputs(block.readings),
        )
        return replace(block, results=blank), state

    def explain(self, steps: Steps, step: int, units: UnitSystem = "SI") -> Explanation:
        if steps.results is None or not steps.results.probability[step].any():
            return Explanation(DIAGNOSING, DIAGNOSING)
        return super().explain(steps, step, units)

    def flags(self, steps: Steps) -> Sequence[Flag]:
        """A failure's kind is judged against estimates, so only on the steps that show them."""
        assert steps.results is not None
        shown = steps.results.probability.any(axis=1, keepdims=True)
        return super().flags(replace(steps, readings=np.where(shown, steps.readings, np.nan)))


class WrongAdviser(Analyst):
    """Names a decoy wherever it would have named the answer, with the same confidence."""

    def __init__(self, folder: PlantFolder, model: Model, assignment: Assignment) -> None:
        super().__init__(folder, model)
        answer = assignment.drill.answer
        self.decoy = answer.decoy or _draw_decoy(folder, model, assignment)
        if not {answer.event, self.decoy} <= {*model.classes}:
            raise InputError("This plant's model does not know the drill's events.")
        self._names = {answer.event: self.decoy, self.decoy: answer.event}
        self._swapped = np.array(
            [model.verdicts.index(self._names.get(name, name)) for name in model.verdicts]
        )
        self._decoy_index = model.classes.index(self.decoy)
        self._since = 0.0
        if answer.event == NORMAL:
            faults = [fault.at for fault in assignment.drill.source.sensor_fault]
            self._since = (answer.onset or min(faults, default=0.0)) + _SECONDS_TO_FALSE_CALL

    def diagnose(self, block: Steps, state: AnalystState) -> tuple[Steps, AnalystState]:
        block, state = super().diagnose(block, state)
        assert block.results is not None
        return replace(block, results=self._swap(block.results, block.time >= self._since)), state

    def explain(self, steps: Steps, step: int, units: UnitSystem = "SI") -> Explanation:
        """The true evidence under the wrong name: a careful trainee sees that they do not fit."""
        assert steps.results is not None
        if steps.time[step] < self._since:
            return super().explain(steps, step, units)
        honest = replace(steps, results=self._swap(steps.results, steps.time >= self._since))
        found = super().explain(honest, step, units)
        leading, runner_up = (
            self._names.get(name, name) for name in (found.leading, found.runner_up)
        )
        return replace(found, leading=leading, runner_up=runner_up)

    def _swap(self, results: Results, when: Bools) -> Results:
        diagnosis = np.where(when, self._swapped[results.diagnosis], results.diagnosis)
        swapped = results.probability[:, self._swapped[: results.probability.shape[1]]]
        return replace(
            results,
            probability=np.where(when[:, np.newaxis], swapped, results.probability),
            diagnosis=diagnosis,
            location=np.where(diagnosis == self._decoy_index, NO_LOCATION, results.location),
        )


def _draw_decoy(folder: PlantFolder, model: Model, assignment: Assignment) -> str:
    """Another event, and where there is one, an event that calls for another procedure."""
    answer = folder.plant.event_by_id.get(assignment.drill.answer.event)
    others = [
        event for event in folder.plant.events if event != answer and event.id in model.classes
    ]
    if not others:
        raise InputError("A wrong adviser needs a plant with a second event to name.")
    unlike = [
        event
        for event in others
        if event.at_power and not (answer and event.at_power == answer.at_power)
    ]
    return random.Random(assignment.seed).choice(unlike or others).id
