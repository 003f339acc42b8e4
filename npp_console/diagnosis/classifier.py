"""From readings and their health to probabilities: repair, filter, PCA, GRU and softmax."""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.decay import DecayState, fade, hold, nothing_held
from npp_console.diagnosis.features import FeatureStage, FeatureState
from npp_console.diagnosis.health import Health
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.network import softmax
from npp_console.plant.arrays import Floats


class ClassifierState(NamedTuple):
    features: FeatureState
    decay: DecayState
    hidden: Floats


class Classification(NamedTuple):
    """Time × ... × runs."""

    features: Floats
    baseline: Floats
    classes: Floats
    places: Floats


class ClassifierStage:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._features = FeatureStage(model.design, model.scales)

    def start(self, runs: int) -> ClassifierState:
        model = self._model
        return ClassifierState(
            self._features.start(runs),
            nothing_held(len(model.projection.mean), runs),
            np.zeros((model.classifier.width, runs), dtype=np.float32),
        )

    def advance(
        self, health: Health, trust: Floats, state: ClassifierState
    ) -> tuple[Classification, ClassifierState]:
        model, decay_state, kept = self._model, state.decay, None
        features, baseline, feature_state = self._features.advance(health, trust, state.features)
        if decay := model.decay:
            held, gaps, decay_state = hold(features, trust > 0.5, decay_state)
            features, kept = fade(decay.feature_rates, decay.memory_rates, held, gaps, np.exp)
        logits, hidden = model.projecting_classifier(features, state.hidden, kept)
        count = len(model.classes)
        classes, places = softmax(logits[:, :count]), softmax(logits[:, count:])
        following = ClassifierState(feature_state, decay_state, hidden)
        return Classification(features, baseline, classes, places), following
