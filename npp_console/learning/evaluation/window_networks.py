"""Shin, Kim and Lee's classifier: PCA, then a GRU that names the event at a window's end."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import Tensor
from torch.nn import functional

from npp_console.learning.evaluation.recurrent import Cohort, Schedule, train
from npp_console.learning.repeatable import repeatable
from npp_console.plant.arrays import Floats, Ints

_VALIDATION_SHARE = 0.2
_WINDOWS_AT_ONCE = 128


class _Reduction:
    """The principal components, all divided by one number so that their mean variance is 1."""

    def __init__(self, windows: Floats, components: int | None) -> None:
        self._pca = None
        if components:
            rows = windows.reshape(-1, windows.shape[2])
            self._pca = PCA(min(components, *rows.shape), svd_solver="covariance_eigh").fit(rows)

    def __call__(self, windows: Floats) -> Tensor:
        if self._pca is not None:
            scale = np.sqrt(self._pca.explained_variance_.mean()) or 1
            windows = (windows - self._pca.mean_) @ (self._pca.components_.T / scale)
        return torch.from_numpy(windows).float().transpose(0, 1)


class WindowNetworks:
    """A network for each training set and each dropout, in that order, trained together."""

    def __init__(
        self, components: int | None, nodes: int, dropouts: Sequence[float], schedule: Schedule
    ) -> None:
        self._components, self._nodes, self._schedule = components, nodes, schedule
        self._dropouts = dropouts
        self.validation_accuracy: list[list[float]] = []
        """For each epoch, each network's."""

    def fit(self, sets: Sequence[Floats], classes: Ints, runs: Ints, seed: int) -> None:
        """Each set is samples × time × sensors. `runs` keeps a run's copies on one side."""
        names = np.random.default_rng(seed).permutation(np.unique(runs))
        is_held = np.isin(runs, names[: max(1, round(_VALIDATION_SHARE * len(names)))])
        taught, held = (torch.from_numpy(np.flatnonzero(side)) for side in (~is_held, is_held))
        targets = torch.from_numpy(classes).long()
        kept = 1 - torch.tensor(self._dropouts).repeat(len(sets)).view(-1, 1, 1)

        def losses(logits: Tensor, samples: Tensor) -> Tensor:
            expected = targets[samples].expand(len(logits), -1)
            each = functional.cross_entropy(logits.transpose(1, 2), expected, reduction="none")
            return each.mean(dim=1)

        def training_loss(chosen: Tensor) -> Tensor:
            state = self._last_state(inputs[:, :, taught[chosen]])
            dropped = state * (torch.rand_like(state) < kept) / kept
            return losses(self._cohort.logits(dropped), taught[chosen])

        def validation_loss() -> Tensor:
            logits = self._logits(inputs[:, :, held])
            is_right = logits.argmax(dim=2) == targets[held]
            self.validation_accuracy.append(is_right.float().mean(dim=1).tolist())
            return losses(logits, held)

        with repeatable(seed):
            self._reductions = [_Reduction(windows, self._components) for windows in sets]
            pairs = zip(self._reductions, sets, strict=True)
            inputs = torch.stack([reduce(windows) for reduce, windows in pairs])
            self._cohort = Cohort(len(kept), inputs.shape[3], self._nodes, int(classes.max()) + 1)
            train(self._cohort, len(taught), training_loss, validation_loss, self._schedule)

    @torch.no_grad()
    def predict(self, windows: Floats) -> Floats:
        """Networks × samples × classes."""
        inputs = torch.stack([reduce(windows) for reduce in self._reductions])
        probability: Floats = self._logits(inputs).softmax(dim=2).numpy()
        return probability

    def _last_state(self, inputs: Tensor) -> Tensor:
        return self._cohort.states(inputs.repeat_interleave(len(self._dropouts), dim=0))[-1]

    def _logits(self, inputs: Tensor) -> Tensor:
        states = [
            self._last_state(part)
            for part in inputs.chunk(1 + inputs.shape[2] // _WINDOWS_AT_ONCE, dim=2)
        ]
        return self._cohort.logits(torch.cat(states, dim=1))
