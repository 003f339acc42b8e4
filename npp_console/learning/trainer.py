"""Trains the three networks side by side, each on what the stages before it really produce."""

from concurrent.futures import Executor

import numpy as np
import torch
from scipy.linalg import block_diag
from sklearn.decomposition import PCA
from torch import Tensor, from_numpy, nn

from npp_console.diagnosis.decay import fade, hold, nothing_held
from npp_console.diagnosis.features import (
    SENSOR_FEATURES,
    FeatureStage,
    context_features,
)
from npp_console.diagnosis.health import (
    ESTIMATOR_FEATURES,
    ESTIMATOR_OUTPUTS,
    MONITOR_FEATURES,
    MONITOR_OUTPUTS,
    Health,
    HealthStage,
    read_estimator,
)
from npp_console.diagnosis.model import Decay, Design, Model, Projection, Scales
from npp_console.diagnosis.running import restarted
from npp_console.learning import losses
from npp_console.learning.corpus import Recording
from npp_console.learning.episodes import Episode
from npp_console.learning.lanes import Lanes
from npp_console.learning.network import Recorded, Replayable, TrainableNetwork
from npp_console.learning.optimiser import Optimiser
from npp_console.learning.settings import Settings
from npp_console.learning.survey import weaknesses
from npp_console.plant.arrays import Bools, Floats

_FEWEST_WATCHED, _SHARE_WATCHED = 9, 0.08
"""Of each lane's signals, how many the monitor learns from."""
_BATCHES_FOR_PCA = (12, 50)
"""With few, rare events are not among them, and the components leave out what tells them apart."""
_UPDATES_TO_A_BATCH_FOR_PCA = 20
_FEATURES_TO_A_SKIPPED_BEAT = 256
"""A wide plant's components are fitted on fewer beats, to bound the memory."""
_ESTIMATOR_EVENT_WEIGHT = 0.7
"""Knowing the event helps the estimator, so it is asked for that too."""
_FALSE_BLAME_WEIGHT = 2.0
_RATE_OF_A_FURTHER_ROUND = 0.5
_POLISH_RATES = (0.0008, 0.0015)
"""For sensor health, and for the classifier."""


class Trainer:
    def __init__(
        self,
        design: Design,
        scales: Scales,
        recordings: list[Recording],
        settings: Settings,
        start: Model | None = None,
    ) -> None:
        self._design, self._scales, self._large_errors = design, scales, settings.large_errors
        self._rng, lanes_rng = np.random.default_rng(settings.seed).spawn(2)
        self._lanes = Lanes(design, recordings, settings, lanes_rng)
        sensors, classes, width = len(design.sensors), len(design.classes), settings.width
        context = context_features(design)
        features = SENSOR_FEATURES * sensors + context
        components = min(settings.components, SENSOR_FEATURES * sensors)
        if start:
            width, components = start.estimator.width, len(start.projection.components) - context

        estimator = TrainableNetwork(
            inputs=ESTIMATOR_FEATURES * sensors + 1,
            entry=width,
            width=width,
            head=width * 3 // 2,
            outputs=ESTIMATOR_OUTPUTS * sensors + classes,
        )
        monitor = TrainableNetwork(
            inputs=MONITOR_FEATURES, entry=32, width=24, head=24, outputs=MONITOR_OUTPUTS
        )
        nn.init.constant_(monitor.output.bias, -3)
        self._classifier = TrainableNetwork(
            inputs=components + context,
            entry=width,
            width=width * 3 // 4,
            head=width // 2,
            outputs=classes + max(1, len(design.locations)),
        )
        self._networks = (estimator, monitor, self._classifier)
        self._estimator, self._monitor = Recorded(estimator), Replayable(monitor)
        remembered = self._classifier.gru.hidden_size
        self._decay_rates = nn.ParameterList(
            [torch.ones(features, 1), torch.rand(remembered, features) / features]
        )
        rate = settings.rate * (_RATE_OF_A_FURTHER_ROUND if start else 1)
        self._start_optimisers(rate, rate)
        self._teaches_health = True

        self._health = HealthStage(design, scales, self._estimator, self._monitor)
        self._features = FeatureStage(design, scales)
        self._health_state = self._health.start(settings.lanes)
        self._feature_state = self._features.start(settings.lanes)
        self._decay_state = nothing_held(features, settings.lanes)
        self._hidden = torch.zeros(remembered, settings.lanes)
        if start:
            self._projection = start.projection
            twins = (start.estimator, start.monitor, start.classifier)
            for network, twin in zip(self._networks, twins, strict=True):
                network.adopt(twin)
        else:
            batches = np.clip(settings.updates // _UPDATES_TO_A_BATCH_FOR_PCA, *_BATCHES_FOR_PCA)
            self._projection = self._fit_projection(components, context, batches)
        self._upcoming = self._lanes.next_batch()

    def model(self) -> Model:
        estimator, monitor, classifier = (network.twin() for network in self._networks)
        rates = (rate.detach().numpy() for rate in self._decay_rates)
        decay = Decay(*rates) if self._design.repair == "decay" else None
        return Model(
            self._design, self._scales, self._projection, estimator, monitor, classifier, decay
        )

    def learn(self, progress: float, second_core: Executor) -> None:
        """Make one update, `progress` of the way through the training."""
        batch, fresh = self._upcoming
        health = self._health_of(batch, fresh)
        upcoming = second_core.submit(self._teach_classifier, batch, fresh, health, progress)
        if self._teaches_health:
            self._teach_health(batch, health, progress)
        self._upcoming = upcoming.result()

    def begin_polish(self, with_health: bool, shifts: float) -> None:
        """From here on the networks learn gently, and are shown decoys and whole shifts."""
        self._start_optimisers(*_POLISH_RATES)
        self._lanes.shows_decoys, self._teaches_health = True, with_health
        self._lanes.teller.add_shifts(shifts)

    def revisit(self, share: float, recordings: list[Recording]) -> None:
        """From here on, this share of the recorded episodes are those that now fare badly."""
        self._lanes.teller.revisit(share, weaknesses(self.model(), recordings, self._rng))

    def _start_optimisers(self, health_rate: float, classifier_rate: float) -> None:
        self._health_optimiser = Optimiser(self._networks[:2], health_rate)
        learners = [self._classifier, self._decay_rates]
        self._classifier_optimiser = Optimiser(learners, classifier_rate)

    def _teach_health(self, batch: Episode, health: Health, progress: float) -> None:
        given = map(from_numpy, (self._scales.normal, health.peer, health.has_peer))
        estimate, log_spread, hints = read_estimator(self._estimator.outputs, *given)
        loss = self._estimator_loss(batch, estimate, log_spread)
        self._health_optimiser.step(loss + self._monitor_loss(batch, health, hints), progress)

    def _teach_classifier(
        self, batch: Episode, fresh: Bools, health: Health, progress: float
    ) -> tuple[Episode, Bools]:
        """Return the next batch, which favours what the classifier got wrong."""
        self._decay_state = restarted(self._decay_state, nothing_held(1, 1), fresh)
        self._hidden = self._hidden.detach() * from_numpy(~fresh)
        features = self._features_of(health, health.trust, fresh)
        self._classifier_optimiser.step(self._classifier_loss(batch, health, features), progress)
        return self._lanes.next_batch()

    def _health_of(self, batch: Episode, fresh: Bools) -> Health:
        state = restarted(self._health_state, self._health.start(1), fresh)
        health, self._health_state = self._health.advance(batch.shares, state)
        return health

    def _features_of(self, health: Health, trust: Floats, fresh: Bools) -> Floats:
        state = restarted(self._feature_state, self._features.start(1), fresh)
        features, _, self._feature_state = self._features.advance(health, trust, state)
        return features

    def _unrepaired_features(self) -> Floats:
        batch, fresh = self._lanes.next_batch()
        health = self._health_of(batch, fresh)
        return self._features_of(health, (~health.missing).astype(np.float32), fresh)

    @torch.no_grad()
    def _fit_projection(self, components: int, context: int, batches: int) -> Projection:
        chunks = (self._unrepaired_features() for _ in range(batches))
        every = max(2, SENSOR_FEATURES * len(self._design.sensors) // _FEATURES_TO_A_SKIPPED_BEAT)
        features = np.concatenate([chunk[::every, :-context].copy() for chunk in chunks])
        samples = features.swapaxes(1, 2).reshape(-1, len(features[0]))
        pca = PCA(min(components, len(samples)), random_state=0).fit(samples)
        # Whitened halfway: fully would drown the events in noise, not at all would bury small ones.
        scaled = np.zeros((components, samples.shape[1]))
        scaled[: pca.n_components_] = (
            pca.components_.T / (pca.explained_variance_ + 1e-3) ** 0.25
        ).T
        matrix = block_diag(scaled, np.eye(context))
        mean = np.append(pca.mean_, np.zeros(context))[:, None]
        return Projection(matrix.astype(np.float32), mean.astype(np.float32))

    def _classifier_loss(self, batch: Episode, health: Health, features: Floats) -> Tensor:
        kept = None
        if self._design.repair == "decay":
            held, gaps, self._decay_state = hold(features, health.trust > 0.5, self._decay_state)
            feature_rates, memory_rates = self._decay_rates
            faded, kept = fade(
                feature_rates, memory_rates, from_numpy(held), from_numpy(gaps), torch.exp
            )
            projection = self._projection
            inputs = from_numpy(projection.components) @ (faded - from_numpy(projection.mean))
        else:
            inputs = from_numpy(self._projection(features))
        logits, self._hidden = self._classifier(inputs, self._hidden, kept)
        classes = len(self._design.classes)
        misses = losses.class_loss(logits[:, :classes], from_numpy(batch.credit))
        blame = ((1 - health.consistency) ** 2 * (batch.failed == 0)).max(axis=1)
        self._lanes.note((misses.detach().numpy() + _FALSE_BLAME_WEIGHT * blame).mean(axis=0))
        misplaced = losses.location_loss(logits[:, classes:], from_numpy(batch.location))
        return (from_numpy(batch.emphasis) * misses).mean() + misplaced

    def _estimator_loss(self, batch: Episode, estimate: Tensor, log_spread: Tensor) -> Tensor:
        truth, stands_in = from_numpy(batch.truth), from_numpy(batch.failed != 0)
        error = losses.estimate_loss(estimate, log_spread, truth, stands_in)
        if self._large_errors:
            steady = from_numpy(~self._lanes.erratic[:, None])
            large = losses.large_error_loss(estimate, truth, stands_in, steady)
            error += self._large_errors * large
        logits = self._estimator.outputs[:, -len(self._design.classes) :]
        misses = from_numpy(batch.emphasis) * losses.class_loss(logits, from_numpy(batch.credit))
        return error + _ESTIMATOR_EVENT_WEIGHT * misses.mean()

    def _monitor_loss(self, batch: Episode, health: Health, hints: Tensor) -> Tensor:
        """Most signals are plainly sound, so a sample is drawn by error, and weighted back."""
        steps, sensors, lanes = batch.failed.shape
        watched = lanes * max(_FEWEST_WATCHED, _SHARE_WATCHED * sensors)
        targets = np.stack([batch.failed, batch.wrong], axis=1)
        errors = np.abs(1 - np.stack([health.consistency, health.trust], axis=1) - targets)
        interest = np.sqrt((errors * (targets >= 0)).sum(axis=1).mean(axis=0).ravel()) + 0.02
        chances = np.minimum(interest * watched / interest.sum(), 1)
        signals = np.flatnonzero(self._rng.random(len(chances)) < chances)
        targets = targets.reshape(steps, MONITOR_OUTPUTS, -1)[..., signals]
        each = losses.target_loss(
            self._monitor.replay(signals, hints.flatten(2)), from_numpy(targets)
        )
        each[:, 0] *= from_numpy(batch.urgency.reshape(steps, -1)[:, signals])
        return each.mean(dim=(0, 1)).div(from_numpy(chances[signals] * lanes)).sum()
