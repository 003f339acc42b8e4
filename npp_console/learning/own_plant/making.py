"""Training a user's plant, from its runs to its folder."""

import os
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from npp_console.learning.examples import Example
from npp_console.learning.own_plant.drafting import write_plant
from npp_console.learning.own_plant.preparation import Preparation, prepare
from npp_console.learning.own_plant.request import REPORT_FILE, TrainingRequest, holds_a_plant
from npp_console.learning.own_plant.scores import CONDITIONS, describe_scores, score_runs
from npp_console.learning.settings import Settings
from npp_console.plant.catalog import MODEL_FILE, PLANT_FILE
from npp_console.plant.definition import Plant
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import replacing

_BEATS_IN_A_RUN = 36
_LONGEST_BEAT_SECONDS = 10.0
_FEWEST_BEATS_IN_A_CHUNK = 16


class Listener(Protocol):
    def progress(self, stage: str, share: float) -> None:
        """It may raise to cancel; nothing has been written by then."""

    def warn(self, text: str) -> None: ...

    def tell(self, text: str) -> None: ...


def make_plant(request: TrainingRequest, listener: Listener) -> None:
    _check_output(request)
    prepared = prepare(request, _stage(listener, "Reading runs"))
    plant, findings = prepared.plant, prepared.findings
    for line in _summary(prepared, in_full=False):
        listener.tell(line)
    for warning in findings.describe_warnings(in_full=False):
        listener.warn(warning)

    listener.progress("Training", 0)
    from npp_console.learning.training import fit_model

    settings = _settings(plant, prepared.training, request)
    examples = [*prepared.training, *prepared.scaled]
    model = fit_model(plant.inputs, plant.step, examples, settings, _stage(listener, "Training"))

    scores = [] if prepared.held_out else ["No event has enough runs to hold any out for scoring."]
    for number, condition in enumerate(CONDITIONS if prepared.held_out else ()):
        listener.progress("Scoring", number / len(CONDITIONS))
        scores += ["", *describe_scores(score_runs(model, prepared.held_out, condition), condition)]
    listener.tell("\n".join(scores))

    output = request.output
    with about(str(output)):
        output.mkdir(parents=True, exist_ok=True)
    model.save(output / MODEL_FILE)
    if request.if_present != "retrain":
        write_plant(output / PLANT_FILE, plant)
    warnings = [f"Warning: {warning}" for warning in findings.describe_warnings(in_full=True)]
    held_out = f"Held out: {', '.join(example.name for example in prepared.held_out) or 'none'}"
    report = [*scores[1:], "", *_summary(prepared, in_full=True), *warnings, held_out, ""]
    with replacing(output / REPORT_FILE) as temporary:
        temporary.write_text("\n".join(report), encoding="utf-8")
    listener.tell(f"\nThe plant is in {output}; its {REPORT_FILE} has the full lists.")
    if bare := [event.id for event in plant.events if not (event.at_power or event.after_trip)]:
        listener.tell(f"No procedure is set for {', '.join(bare)}. Name them in its {PLANT_FILE}.")


def _check_output(request: TrainingRequest) -> None:
    """Before the work, so that minutes of training are never lost at the last step."""
    output = request.output
    nearest = next(path for path in (output, *output.resolve().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write a plant to {output}: {nearest} is not a writable folder.")
    if request.if_present == "refuse" and holds_a_plant(output):
        raise InputError(
            f"{output} already holds a plant. Choose another folder, keep its {PLANT_FILE} and "
            "train a new model with --retrain, or replace it all with --force."
        )


def _stage(listener: Listener, name: str) -> Callable[[float], None]:
    return lambda share: listener.progress(name, share)


def _summary(prepared: Preparation, in_full: bool) -> list[str]:
    inputs = [sensor.tag for sensor in prepared.plant.inputs]
    reads = f"The model reads {len(inputs)} columns" + (
        f": {', '.join(inputs)}" if in_full else "."
    )
    return [*prepared.notes, reads, *prepared.findings.describe_left_out(in_full)]


def _settings(plant: Plant, examples: Sequence[Example], request: TrainingRequest) -> Settings:
    steps = float(np.median([len(run.readings) - run.label.start / plant.step for run in examples]))
    stride = max(1, min(round(steps / _BEATS_IN_A_RUN), int(_LONGEST_BEAT_SECONDS / plant.step)))
    chunk = min(max(round(steps / stride), _FEWEST_BEATS_IN_A_CHUNK), Settings().chunk)
    chosen = {"updates": request.updates, "filter": request.filter, "repair": request.repair}
    given = {key: value for key, value in chosen.items() if value is not None}
    return Settings.model_validate({**given, "stride": stride, "chunk": chunk})
