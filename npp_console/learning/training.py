"""Fits a whole pipeline to labelled runs."""

import copy
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace

import numpy as np

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.model import Design, Model
from npp_console.diagnosis.network import Network
from npp_console.learning.bounds import (
    fit_envelope,
    fit_openings,
    fit_precedents,
    fit_ranges,
    fit_reach,
    fit_residuals,
)
from npp_console.learning.corpus import fit_scales, pooled
from npp_console.learning.examples import Example, events_of
from npp_console.learning.repeatable import repeatable, tune_thread
from npp_console.learning.settings import Settings
from npp_console.learning.trainer import Trainer
from npp_console.plant.definition import UNKNOWN, Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans

_UPDATES_TO_A_SURVEY = 1000
_FOR_RULES_ALONE = {"demands", "mimics", "moves", "needed_for"}

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to cancel."""


def fit_model(
    sensors: Sequence[Sensor],
    step: float,
    examples: Iterable[Example],
    settings: Settings,
    progress: Progress = lambda _: None,
    start: Model | None = None,
) -> Model:
    """The same examples and settings give the same model on the same machine.

    `start` is a model to train further, and to average the result with. Its scales, components and
    width are kept.
    """
    if start:
        _check_start(start.design, sensors, settings)
        start = _with_odds(start, settings, power=-1)
    spans = Spans(sensors)
    recordings = pooled(examples, spans, step, settings.stride)
    seconds = settings.filter_seconds or 2 * step * settings.stride
    design = Design(
        sensors=tuple(sensors),
        step=step,
        stride=settings.stride,
        filter=Filter(kind=settings.filter, seconds=seconds),
        repair=settings.repair,
        caution=settings.caution,
        caution_with_failures=settings.caution_with_failures,
        events=events_of([recording.label for recording in recordings]),
        operable=settings.operable,
        zeroing=settings.zeroing,
    )
    if start and start.design.events != design.events:
        raise InputError("The model to start from knows other events than these runs hold.")
    with repeatable(settings.seed), ThreadPoolExecutor(1, initializer=tune_thread) as second_core:
        scales = start.scales if start else fit_scales(recordings, spans, settings.stride)
        trainer = Trainer(design, scales, recordings, settings, start)
        updates, polishes = settings.updates, round(settings.polish * settings.updates)
        for update in range(updates):
            trainer.learn(update / updates, second_core)
            progress((update + 1) / (updates + polishes))
        trainer.begin_polish(settings.polishes_health, settings.shifts)
        for update in range(polishes):
            if settings.revisits and update % _UPDATES_TO_A_SURVEY == 0:
                trainer.revisit(settings.revisits, recordings)
            trainer.learn(update / polishes, second_core)
            progress((updates + update + 1) / (updates + polishes))
        trained = copy.deepcopy(trainer.model())
        if start:
            trained = _averaged(trained, start)
        envelope = fit_envelope(recordings, design, scales)
        precedents = fit_precedents(recordings, design)
        # With fewer runs than an envelope takes, new runs fit far worse than these.
        residuals = fit_residuals(recordings, trained) if envelope else None
        openings = fit_openings(recordings, trained) if settings.openings else None
    seen = frozenset(recording.fingerprint for recording in recordings)
    model = replace(
        trained,
        envelope=envelope,
        ranges=fit_ranges(recordings, design),
        precedents=precedents,
        residuals=residuals,
        openings=openings,
        reach=fit_reach(recordings, scales, envelope) if envelope else None,
        seen=seen | start.seen if start else seen,
    )
    return _with_odds(model, settings)


def _check_start(design: Design, sensors: Sequence[Sensor], settings: Settings) -> None:
    read, given = (
        [sensor.model_dump(exclude=_FOR_RULES_ALONE) for sensor in some]
        for some in (design.sensors, sensors)
    )
    if read != given:
        raise InputError("The model to start from reads other sensors than this plant has.")
    if design.stride != settings.stride or "decay" in (design.repair, settings.repair):
        raise InputError("Training further takes the same stride, and repair by estimate.")


def _averaged(model: Model, other: Model) -> Model:
    """Two rounds of one training err in different runs, and their mean in fewer than either."""

    def mean(one: Network, twin: Network) -> Network:
        return Network(*((a + b) / 2 for a, b in zip(astuple(one), astuple(twin), strict=True)))

    return replace(
        model,
        estimator=mean(model.estimator, other.estimator),
        monitor=mean(model.monitor, other.monitor),
        classifier=mean(model.classifier, other.classifier),
    )


def _with_odds(model: Model, settings: Settings, power: int = 1) -> Model:
    """Scale the trained odds as the settings ask. A power of -1 undoes that."""
    odds = settings.event_odds | {UNKNOWN: settings.unknown_odds}
    bias = model.classifier.output_bias.copy()
    bias[: len(model.classes), 0] += power * np.log([odds.get(name, 1) for name in model.classes])
    return replace(model, classifier=replace(model.classifier, output_bias=bias))
