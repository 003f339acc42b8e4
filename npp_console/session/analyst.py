"""Diagnosis and guidance for one plant, joined: readings in, results and advice out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from npp_console.diagnosis.evidence import Explanation, explain
from npp_console.diagnosis.flags import Flag, flag_history
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline, State
from npp_console.diagnosis.results import Results
from npp_console.guidance.commands import GuidanceCommand
from npp_console.guidance.guide import GuidanceState, Guide
from npp_console.guidance.results import NONE, Observations
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import DIAGNOSING, NORMAL
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.plant.units import UnitSystem
from npp_console.session.commands import Overrule
from npp_console.session.history import ModelNames
from npp_console.session.steps import Steps, unrecognised

_OVERRULE_CODES = {"failed": 1, "sound": -1, "model": 0}


@dataclass(frozen=True)
class AnalystState:
    pipeline: State | None
    guidance: GuidanceState
    overrules: Ints
    recognised: bool = False
    """Some readings so far have looked like this plant's."""


def load_model(folder: PlantFolder) -> Model:
    """A plant's model, refused if the plant was since edited into something it would misread."""
    model = Model.load(folder.model_path)
    for trained in model.sensors:
        sensor = folder.plant.sensor_by_tag.get(trained.tag)
        if sensor is None or sensor.unit != trained.unit:
            unit = f" in {trained.unit}" if trained.unit else " without a unit"
            raise InputError(
                f"{folder.model_path} was trained on {trained.tag}{unit}, which its plant no "
                "longer lists. Undo that change to the plant, or train it again."
            )
    return model


class Analyst:
    """Its readings start with the plant's own columns. With no model there is guidance alone."""

    def __init__(self, folder: PlantFolder, model: Model | None) -> None:
        if model is not None and model.step != folder.plant.step:
            folder = replace(folder, plant=folder.plant.model_copy(update={"step": model.step}))
        self.folder, self.model = folder, model
        self.pipeline = Pipeline(model) if model else None
        self.names = (
            ModelNames(model.tags, model.classes, model.verdicts, model.locations)
            if model
            else None
        )
        self._tags = model.tags if model else ()
        self.guide = Guide(folder, self._tags, model.verdicts if model else (DIAGNOSING,))
        column = {tag: index for index, tag in enumerate(folder.plant.tags)}
        self._inputs = np.array([column[tag] for tag in self._tags], dtype=np.intp)

    @property
    def step(self) -> float:
        return self.folder.plant.step

    def inputs(self, readings: Floats) -> Floats:
        return readings[:, self._inputs]

    def start(self) -> AnalystState:
        overrules = np.zeros((1, len(self._inputs)), dtype=np.int8)
        pipeline = self.pipeline.start() if self.pipeline else None
        return AnalystState(pipeline, self.guide.start(), overrules)

    def takes(self, command: Schema) -> bool:
        return isinstance(command, Overrule | GuidanceCommand)

    def apply(self, command: Schema, state: AnalystState) -> AnalystState:
        if isinstance(command, GuidanceCommand):
            return replace(state, guidance=self.guide.apply(command, state.guidance))
        assert isinstance(command, Overrule)
        if command.tag not in self._tags:
            raise InputError(f"The model does not read {command.tag}, so it has no flag.")
        overrules = state.overrules.copy()
        overrules[0, self._tags.index(command.tag)] = _OVERRULE_CODES[command.verdict]
        return replace(state, overrules=overrules)

    def advance(self, block: Steps, state: AnalystState) -> tuple[Steps, AnalystState]:
        block, state = self.diagnose(block, state)
        results, recognised = block.results, state.recognised
        seen = self.observations(block.readings, results, recognised)
        guidance, guidance_state = self.guide.advance(seen, state.guidance)
        if results is not None:
            recognised = recognised or not unrecognised(results)[-1]
        block = self.reconciled(replace(block, guidance=guidance), guidance.procedures)
        return block, replace(state, guidance=guidance_state, recognised=recognised)

    def diagnose(self, block: Steps, state: AnalystState) -> tuple[Steps, AnalystState]:
        if self.pipeline is None or state.pipeline is None:
            return block, state
        inputs = self.inputs(block.readings)[np.newaxis]
        results, pipeline_state = self.pipeline.advance(inputs, state.pipeline, state.overrules)
        return replace(block, results=results[0]), replace(state, pipeline=pipeline_state)

    def observations(
        self, readings: Floats, results: Results | None, recognised: bool = False
    ) -> Observations:
        own = readings[:, : len(self.folder.plant.sensors)]
        if results is None:
            no_flags = np.zeros((len(own), 0), dtype=bool)
            return Observations(own, no_flags, np.zeros(len(own), dtype=int))
        if not recognised and results.foreign.any():
            # Rules read in the wrong units would mislead as surely as the model would.
            withheld = results.foreign & unrecognised(results)
            own = np.where(withheld[:, np.newaxis], np.nan, own)
        return Observations(own, results.flagged, results.diagnosis)

    def reconciled(self, block: Steps, procedures: Ints) -> Steps:
        """Rules see a trip before the model does, and a tripped plant is never called normal."""
        if block.results is None or self.model is None:
            return block
        index, diagnosis = self.model.verdicts.index, block.results.diagnosis
        lagging = (diagnosis == index(NORMAL)) & (procedures[:, 0] != NONE)
        diagnosis = np.where(lagging, index(DIAGNOSING), diagnosis)
        return replace(block, results=replace(block.results, diagnosis=diagnosis))

    def explain(self, steps: Steps, step: int, units: UnitSystem = "SI") -> Explanation:
        if self.model is None or steps.results is None:
            return Explanation(DIAGNOSING, DIAGNOSING)
        return explain(self.model, steps.results, step, units)

    def flags(self, steps: Steps) -> Sequence[Flag]:
        if self.model is None or steps.results is None or not steps.results.flagged.any():
            return ()
        return flag_history(self.model, self.inputs(steps.readings), steps.results)
