"""MissForest and MICE: each missing value is regressed on the others, round after round."""

import warnings

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import IterativeImputer
from sklearn.linear_model import BayesianRidge

from npp_console.plant.arrays import Floats, Ints

_ROUNDS = 2
_BLANKED_SHARE = 0.05


class Imputer:
    """With `trees` it is MissForest; without, MICE with the mean of each prediction."""

    def __init__(
        self, runs: Floats, maskable: Ints, rows: int, trees: int | None, seed: int
    ) -> None:
        rng = np.random.default_rng(seed)
        sample = rng.choice(runs.reshape(-1, runs.shape[2]), rows).astype(float)
        # A regression is fitted only for a column that has gaps.
        blanked = rng.random((rows, len(maskable))) < _BLANKED_SHARE
        sample[:, maskable] = np.where(blanked, np.nan, sample[:, maskable])
        forest = RandomForestRegressor(trees or 1, max_features="sqrt", random_state=seed)
        self._imputer = IterativeImputer(
            forest if trees else BayesianRidge(), max_iter=_ROUNDS, skip_complete=True
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._imputer.fit(sample)

    def filled(self, runs: Floats) -> Floats:
        rows: Floats = self._imputer.transform(runs.reshape(-1, runs.shape[2]))
        return rows.reshape(runs.shape).astype(np.float32)
