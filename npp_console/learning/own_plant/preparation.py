"""From a folder of runs to a plant and its examples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from npp_console.learning.examples import Example, events_of
from npp_console.learning.own_plant import run_checks
from npp_console.learning.own_plant.columns import screen_columns
from npp_console.learning.own_plant.dataset import Dataset
from npp_console.learning.own_plant.drafting import draft_events, draft_sensors
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.inputs import choose_inputs
from npp_console.learning.own_plant.labels import find_runs
from npp_console.learning.own_plant.onsets import with_onsets
from npp_console.learning.own_plant.reading import read_dataset, read_every_column
from npp_console.learning.own_plant.request import TrainingRequest
from npp_console.learning.own_plant.signatures import find_signatures
from npp_console.plant.catalog import PLANT_FILE, load_plant
from npp_console.plant.definition import NORMAL, Plant
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans
from npp_console.runs.matching import listed
from npp_console.runs.opening import open_run

MAX_INPUTS = 500
# A user's runs rarely reach the ends of an event's sizes, so the outermost are also told scaled.
_OUTERMOST_RUNS = 2
_FAINTER, _STRONGER = 0.6, 1.3


@dataclass(frozen=True)
class Preparation:
    plant: Plant
    training: list[Example]
    scaled: list[Example]
    held_out: list[Example]
    findings: Findings
    notes: list[str]


def prepare(request: TrainingRequest, progress: Callable[[float], None]) -> Preparation:
    findings = Findings()
    files = find_runs(request.runs, request.labels, findings)
    if request.if_present == "retrain":
        folder = load_plant(request.output)
        edited = folder.plant
        read = partial(open_run, plant=folder, layout=request.layout)
        everything = read_dataset(
            files, lambda path: read(path).run, edited.step, findings, progress
        )
    else:
        edited = None
        as_it_stands = partial(read_every_column, layout=request.layout)
        everything = read_dataset(files, as_it_stands, None, findings, progress)

    # An edited plant says which columns are read, so screening then only serves the checks.
    dataset = screen_columns(everything, Findings() if edited else findings)
    spans = Spans(draft_sensors(dataset))
    dataset = run_checks.without_duplicates(with_onsets(dataset, spans, findings), findings)
    dataset = run_checks.without_mislabelled(dataset, find_signatures(dataset, spans), findings)
    findings.warn(
        "Not taught, as none of their runs is left",
        sorted({file.event for file in files} - {*dataset.events}),
    )
    signatures = find_signatures(dataset, spans)
    run_checks.note_alike_normal_runs(dataset, signatures, findings)
    held_out = run_checks.choose_held_out(dataset, signatures, findings)
    plant = edited or _draft(
        request, dataset.with_runs(list(compress(dataset.runs, ~held_out))), findings
    )
    _check_fit(plant, everything, dataset)

    columns = [everything.tags.index(sensor.tag) for sensor in plant.inputs]
    values = {run.name: run.values for run in everything.runs}
    examples = [Example(values[run.name][:, columns], run.label, run.name) for run in dataset.runs]
    by_size = [
        [examples[run] for run in runs if not held_out[run]]
        for runs in run_checks.by_size(dataset, signatures)
    ]
    return Preparation(
        plant=plant,
        training=[example for group in by_size for example in group],
        scaled=[example for group in by_size for example in _scaled_ends(group, plant)],
        held_out=[examples[run] for run in np.flatnonzero(held_out)],
        findings=findings,
        notes=_notes(dataset, len(everything.tags)),
    )


def _draft(request: TrainingRequest, training: Dataset, findings: Findings) -> Plant:
    """Held-out runs have no say in the choice of columns or their spans."""
    varies = training.highest > training.lowest
    findings.leave_out("as they are constant in the runs that train", training.named(~varies))
    training = training.with_columns(np.flatnonzero(varies))
    sensors = draft_sensors(training)
    signatures = find_signatures(training, Spans(sensors))
    name = request.output.resolve().name
    return Plant(
        id=name,
        name=name,
        step=training.step,
        layout=request.layout,
        sensors=tuple(choose_inputs(training, sensors, signatures, findings)),
        events=draft_events(events_of([run.label for run in training.runs])),
    )


def _check_fit(plant: Plant, everything: Dataset, dataset: Dataset) -> None:
    if not 0 < len(plant.inputs) <= MAX_INPUTS:
        raise InputError(f"A model reads 1 to {MAX_INPUTS} sensors, not {len(plant.inputs)}.")
    if absent := [sensor.tag for sensor in plant.inputs if sensor.tag not in everything.tags]:
        raise InputError(f"{PLANT_FILE}: no run has a column for {listed(absent)}.")
    if new := sorted({*dataset.events} - {NORMAL, *plant.event_by_id}):
        raise InputError(f"{PLANT_FILE}: add an [[events]] table for {listed(new)}.")


def _scaled_ends(by_size: list[Example], plant: Plant) -> Iterator[Example]:
    if by_size[0].label.event == NORMAL:
        return
    spans = Spans(plant.inputs)
    ends = ((by_size[:_OUTERMOST_RUNS], _FAINTER), (by_size[-_OUTERMOST_RUNS:], _STRONGER))
    for examples, factor in ends:
        for example in examples:
            shares = spans.to_share(example.readings)
            before = shares[int(example.label.start / plant.step)]
            scaled = np.where(spans.is_state, shares, before + factor * (shares - before))
            yield replace(example, readings=spans.from_share(scaled.clip(0, 1)))


def _notes(dataset: Dataset, columns: int) -> list[str]:
    runs = ", ".join(
        f"{event} {count}"
        for event, count in zip(dataset.events, np.bincount(dataset.event_of_run), strict=True)
    )
    notes = [
        f"{len(dataset.runs)} runs of {columns:,} columns on a step of {dataset.step:g} s: {runs}."
    ]
    if starts := [run.label.start for run in dataset.runs if not run.start_is_known]:
        spread = f" ({min(starts):g} to {max(starts):g} s)" if min(starts) < max(starts) else ""
        notes.append(
            f"By the readings, events start {np.median(starts):g} s into their runs{spread}. "
            "A labels.csv can give the exact times."
        )
    if NORMAL not in dataset.events:
        notes.append("There are no normal runs, so the rows before each event stand in for them.")
    return notes
