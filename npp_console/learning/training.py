"""Fits the whole pipeline: its scales, its principal components and its three networks."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from npp_console.diagnosis import health as health_stage
from npp_console.diagnosis.features import (
    CONTEXT_FEATURES,
    SENSOR_FEATURES,
    FeatureStage,
    FeatureState,
    classifier_inputs,
)
from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.health import Health, HealthStage, HealthState, read_estimator
from npp_console.diagnosis.model import Design, Model, Projection, Scales
from npp_console.learning import losses
from npp_console.learning.corpus import Recording, fit_scales, pooled
from npp_console.learning.episodes import Episode
from npp_console.learning.examples import Example, events_of
from npp_console.learning.lanes import Lanes
from npp_console.learning.network import TrainableNetwork
from npp_console.learning.optimiser import Optimiser
from npp_console.learning.settings import Settings
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to cancel."""
StateT = TypeVar("StateT", HealthState, FeatureState)

_WATCHED_SIGNALS = 6
"""For each lane, how many signals the monitor learns from: the failed, the misjudged, any."""
_BATCHES_FOR_PCA = 12


def fit_model(
    sensors: Sequence[Sensor],
    step: float,
    examples: Iterable[Example],
    settings: Settings,
    progress: Progress = lambda _: None,
) -> Model:
    """The same examples and settings give the same model on the same machine."""
    spans = Spans(sensors)
    recordings = pooled(examples, spans, step, settings.stride)
    design = Design(
        sensors=tuple(sensors),
        step=step,
        stride=settings.stride,
        filter=Filter(
            kind=settings.filter, seconds=settings.filter_seconds or 2 * step * settings.stride
        ),
        events=events_of([recording.label for recording in recordings]),
    )
    # The matrices are too small to gain from threads, and lose badly when cores are busy.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(settings.seed)
    with threadpool_limits(1):
        trainer = Trainer(
            design, fit_scales(recordings, spans, settings.stride), recordings, settings
        )
        for update in range(settings.updates):
            trainer.learn(update / settings.updates)
            progress((update + 1) / settings.updates)
    return copy.deepcopy(trainer.model())


class _Recorded:
    """Runs a trainable network for a stage, and keeps its outputs for the loss."""

    def __init__(self, network: TrainableNetwork) -> None:
        self._network, self.width = network, network.gru.hidden_size
        self.outputs = torch.empty(0)

    def __call__(self, inputs: Floats, hidden: Floats) -> tuple[Floats, Floats]:
        self.outputs, last = self._network(torch.from_numpy(inputs), torch.from_numpy(hidden))
        return self.outputs.detach().contiguous().numpy(), last.detach().numpy()


class _Replayable:
    """Runs the monitor on every signal without gradients, so that a few can be replayed with."""

    def __init__(self, network: TrainableNetwork) -> None:
        self._network, self._twin, self.width = network, network.twin(), network.gru.hidden_size

    def __call__(self, inputs: Floats, hidden: Floats) -> tuple[Floats, Floats]:
        self._given = (inputs, hidden)
        return self._twin(inputs, hidden)

    def replay(self, signals: Floats) -> torch.Tensor:
        outputs: torch.Tensor = self._network(
            *(torch.from_numpy(part[..., signals]) for part in self._given)
        )[0]
        return outputs


class Trainer:
    """Trains the networks side by side, each on what the stages before it really produce."""

    def __init__(
        self, design: Design, scales: Scales, recordings: list[Recording], settings: Settings
    ) -> None:
        self._design, self._scales = design, scales
        self._rng = rng = np.random.default_rng(settings.seed)
        self._lanes = Lanes(design, recordings, settings, rng)
        count, classes, width = len(design.sensors), len(design.classes), settings.width
        components = min(settings.components, SENSOR_FEATURES * count)
        self._networks = estimator, monitor, classifier = (
            TrainableNetwork(
                health_stage.ESTIMATOR_FEATURES * count + 1,
                width,
                width,
                width * 3 // 2,
                health_stage.ESTIMATOR_OUTPUTS * count + classes,
            ),
            TrainableNetwork(
                health_stage.MONITOR_FEATURES, 24, 12, 16, health_stage.MONITOR_OUTPUTS
            ),
            TrainableNetwork(
                components + CONTEXT_FEATURES,
                width,
                width * 3 // 4,
                width // 2,
                classes + max(1, len(design.locations)),
            ),
        )
        with torch.no_grad():
            monitor.output.bias -= 3
        self._estimator, self._monitor = _Recorded(estimator), _Replayable(monitor)
        self._classifier = _Recorded(classifier)
        self._optimiser = Optimiser(self._networks, settings.rate)
        self._health = HealthStage(design, scales, self._estimator, self._monitor)
        self._features = FeatureStage(design, scales)
        self._health_state = self._health.start(settings.lanes)
        self._feature_state = self._features.start(settings.lanes)
        self._hidden = np.zeros((self._classifier.width, settings.lanes), dtype=np.float32)
        self._projection = self._fit_projection(components)
        self.last_losses: dict[str, float] = {}

    def model(self) -> Model:
        networks = (network.twin() for network in self._networks)
        return Model(self._design, self._scales, self._projection, *networks)

    def learn(self, progress: float) -> None:
        batch, health, features = self._next_chunk()
        _, self._hidden = self._classifier(
            classifier_inputs(self._projection, features), self._hidden
        )
        classes, credit = len(self._design.classes), torch.from_numpy(batch.credit)
        logits, outputs = self._classifier.outputs, self._estimator.outputs
        misses = losses.class_loss(logits[:, :classes], credit)
        # One false flag weighs like a long wrong diagnosis.
        blamed = ((1 - health.consistency) ** 2 * (batch.failed == 0)).max(axis=1)
        self._lanes.note((misses.detach().numpy() + 2 * blamed).mean(axis=0))

        given = (self._scales.normal, health.peer, health.has_peer)
        estimate, log_spread = read_estimator(outputs, *map(torch.from_numpy, given))
        stands_in, emphasis = torch.from_numpy(batch.failed != 0), torch.from_numpy(batch.emphasis)
        parts = {
            "class": (emphasis * misses).mean(),
            "location": losses.location_loss(logits[:, classes:], torch.from_numpy(batch.location)),
            "estimate": losses.estimate_loss(
                estimate, log_spread, torch.from_numpy(batch.truth), stands_in
            ),
            # Knowing the event helps the estimator, so it is asked for that too.
            "event": 0.7 * (emphasis * losses.class_loss(outputs[:, -classes:], credit)).mean(),
            "monitor": self._monitor_loss(batch, health),
        }
        torch.autograd.backward(list(parts.values()))
        self._optimiser.step(progress)
        self.last_losses = {name: part.item() for name, part in parts.items()}

    @torch.no_grad()
    def _fit_projection(self, components: int) -> Projection:
        from sklearn.decomposition import PCA

        chunks = [
            self._next_chunk(trusting=True)[2][::2, :-CONTEXT_FEATURES]
            for _ in range(_BATCHES_FOR_PCA)
        ]
        samples = np.concatenate(chunks).swapaxes(1, 2).reshape(-1, chunks[0].shape[1])
        pca = PCA(components, svd_solver="covariance_eigh").fit(samples)
        # Whitened halfway: fully would drown the events in noise, not at all would bury small ones.
        scaled = pca.components_ / (pca.explained_variance_[:, None] + 1e-3) ** 0.25
        return Projection(scaled.astype(np.float32), pca.mean_.astype(np.float32)[:, None])

    def _next_chunk(self, trusting: bool = False) -> tuple[Episode, Health, Floats]:
        batch, fresh = self._lanes.next_batch()
        lanes = len(fresh)
        health_state = _restarted(self._health_state, self._health.start(lanes), fresh)
        feature_state = _restarted(self._feature_state, self._features.start(lanes), fresh)
        self._hidden = self._hidden * ~fresh
        health, self._health_state = self._health.advance(batch.shares, health_state)
        trust = (~health.missing).astype(np.float32) if trusting else health.trust
        features, self._feature_state = self._features.advance(health, trust, feature_state)
        return batch, health, features

    def _monitor_loss(self, batch: Episode, health: Health) -> torch.Tensor:
        """Nearly all signals are plainly sound, so a sample is drawn and weighted back."""
        steps, count, lanes = batch.failed.shape
        errors = np.abs(1 - health.consistency - batch.failed) + np.abs(
            1 - health.trust - batch.wrong
        )
        interest = np.sqrt((errors * (batch.failed >= 0)).mean(axis=0).ravel()) + 0.02
        chances = np.minimum(interest * _WATCHED_SIGNALS * lanes / interest.sum(), 1)
        signals = np.flatnonzero(self._rng.random(len(chances)) < chances)
        targets = np.stack([batch.failed, batch.wrong], axis=1).reshape(steps, 2, -1)[..., signals]
        each = losses.target_loss(self._monitor.replay(signals), torch.from_numpy(targets))
        return (each.mean(dim=(0, 1)) / torch.from_numpy(chances[signals])).sum() / lanes


def _restarted(state: StateT, start: StateT, fresh: Bools) -> StateT:
    return type(state)(*(np.where(fresh, new, old) for old, new in zip(state, start, strict=True)))
