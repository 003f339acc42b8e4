"""The classifiers that the pipeline is measured against. They enter as anybody's would."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from npp_console.learning.evaluation.cases import CLEAN, SLIGHT_NOISE
from npp_console.learning.evaluation.classifiers import Entrant
from npp_console.learning.evaluation.recurrent import Schedule
from npp_console.learning.evaluation.window_networks import WindowNetworks
from npp_console.plant.arrays import Floats

# As shares of a window. The event starts at 0.625 of the short one and 0.25 of the long one.
_END = (0.85, 1.0)
_STRETCHES = (
    ((0.0, 0.25), _END),
    ((0.0, 0.25), (0.25, 0.625)),
    ((0.0, 0.625), (0.625, 1.0)),
    ((0.0, 0.625), _END),
)
_FILTER_POINTS = 3


def our_baselines() -> dict[str, Entrant]:
    trees = HistGradientBoostingClassifier(
        learning_rate=0.15,
        max_iter=80,
        max_leaf_nodes=8,
        max_bins=127,
        max_features=0.3,
        l2_regularization=1.0,
        early_stopping=False,
        random_state=0,
    )
    return {
        "Boosted trees": Entrant(make_pipeline(FunctionTransformer(summarise), trees)),
        "Paper 1's recipe": Entrant(PaperRecipe(), conditions=(CLEAN, SLIGHT_NOISE)),
    }


def summarise(windows: Floats) -> Floats:
    """For each sensor: where it ends, and how far it moves between pairs of stretches."""
    windows, points = np.nan_to_num(windows), windows.shape[1]

    def mean(start: float, end: float) -> Floats:
        first = int(start * points)
        level: Floats = windows[:, first : max(int(end * points), first + 1)].mean(axis=1)
        return level

    moves = [mean(*later) - mean(*earlier) for earlier, later in _STRETCHES]
    return np.hstack([mean(*_END), *moves])


class PaperRecipe:
    """Shin, Kim and Lee's pick: 20 components, 50 nodes, dropout 0.5, smoothed test data."""

    def fit(self, windows: Floats, events: NDArray[Any]) -> None:
        self.classes_, classes = np.unique(events, return_inverse=True)
        self._networks = WindowNetworks(20, 50, [0.5], Schedule())
        self._networks.fit([np.nan_to_num(windows)], classes, np.arange(len(classes)), seed=0)

    def predict_proba(self, windows: Floats) -> Floats:
        smoothed = uniform_filter1d(np.nan_to_num(windows), _FILTER_POINTS, axis=1, mode="nearest")
        probability: Floats = self._networks.predict(smoothed)[0]
        return probability
