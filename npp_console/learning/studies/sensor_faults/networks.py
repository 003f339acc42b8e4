"""The paper's three networks. Arrays are runs × time × parameters, scaled to about 0 to 1."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from npp_console.learning.evaluation.recurrent import Cohort, Schedule, train
from npp_console.learning.repeatable import repeatable
from npp_console.plant.arrays import Floats, Ints

_CLASSIFIER_NODES = 64
_INDEX_NODES, _INDEX_MEMORY = 96, 32
_LEAST_SPREAD = 0.01
_VALIDATION_EVERY = 4
_STEPS_PER_DECAY = 12.0
_MASKED_SHARE = 0.7


def _sides(runs: Ints) -> tuple[Tensor, Tensor]:
    """Samples to train on and to stop by: one fold of four, as runs come sorted by accident."""
    is_held = runs % _VALIDATION_EVERY == 0
    return torch.from_numpy(np.flatnonzero(~is_held)), torch.from_numpy(np.flatnonzero(is_held))


class _Decay(nn.Module):
    """What makes a GRU into Che et al.'s GRU-D: a missing input fades from its last value to its
    mean, the state fades with it, and the network is shown which inputs are missing."""

    def __init__(self, mean: Tensor, nodes: int) -> None:
        super().__init__()
        self.mean = mean
        self.input_rate = nn.Parameter(torch.ones_like(mean))
        self.input_bias = nn.Parameter(torch.zeros_like(mean))
        self.state_rate = nn.Linear(len(mean), nodes)

    def forward(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """Inputs for the GRU, and the share of its state that each step keeps."""
        missing, steps = values.isnan(), torch.arange(values.shape[1]).view(1, -1, 1)
        last_seen = (steps * ~missing).cummax(dim=1).values
        last = values.gather(1, last_seen)
        last = last.where(~last.isnan(), self.mean)
        gap = (steps - last_seen) / _STEPS_PER_DECAY
        kept = torch.exp(-(self.input_rate * gap + self.input_bias).relu())
        filled = torch.where(missing, kept * last + (1 - kept) * self.mean, last)
        return torch.cat([filled, missing], dim=2), torch.exp(-self.state_rate(gap).relu())


class AccidentClassifier:
    """A GRU that names the accident at every step. Given `maskable` columns it is GRU-D, which
    takes NaN for a missing value and is trained with one of them often missing."""

    def __init__(
        self,
        runs: Floats,
        classes: Ints,
        schedule: Schedule,
        seed: int,
        maskable: Ints | None = None,
    ) -> None:
        values, targets = torch.from_numpy(runs), torch.from_numpy(classes)
        taught, held = _sides(np.arange(len(runs)))

        def damaged(samples: Tensor) -> Tensor:
            return values[samples] if maskable is None else _masked(values[samples], maskable)

        def loss(inputs: Tensor, samples: Tensor) -> Tensor:
            expected = targets[samples, None].expand(-1, inputs.shape[1])
            return functional.cross_entropy(self._logits(inputs).transpose(1, 2), expected)[None]

        with repeatable(seed):
            decays = maskable is not None
            self._decay = _Decay(values.mean(dim=(0, 1)), _CLASSIFIER_NODES) if decays else None
            inputs = runs.shape[2] * (2 if decays else 1)
            self._gru = Cohort(1, inputs, _CLASSIFIER_NODES, int(classes.max()) + 1)
            validation = damaged(held)
            train(
                nn.ModuleList([self._gru] if self._decay is None else [self._gru, self._decay]),
                len(taught),
                lambda chosen: loss(damaged(taught[chosen]), taught[chosen]),
                lambda: loss(validation, held),
                schedule,
            )

    @torch.no_grad()
    def probability(self, runs: Floats) -> Floats:
        """Runs × time × accidents."""
        probability: Floats = self._logits(torch.from_numpy(runs)).softmax(dim=2).numpy()
        return probability

    def _logits(self, values: Tensor) -> Tensor:
        given = (values,) if self._decay is None else self._decay(values)
        states = torch.stack(self._gru.states(*(part.transpose(0, 1)[None] for part in given)), 2)
        return self._gru.logits(states.flatten(1, 2)).view(*values.shape[:2], -1)


def _masked(values: Tensor, maskable: Ints) -> Tensor:
    """Most runs lose one sensor for good, more often early than late."""
    runs, steps, count = values.shape
    columns = torch.from_numpy(maskable)[torch.randint(len(maskable), (runs,))]
    chosen = functional.one_hot(columns, count).bool() & (torch.rand(runs, 1) < _MASKED_SHARE)
    gone = torch.arange(steps) >= (steps * torch.rand(runs, 1) ** 3).floor()
    return values.masked_fill(gone[:, :, None] & chosen[:, None], torch.nan)


class ConsistencyNetwork:
    """An LSTM between dense layers, which gives each target sensor's index at every step."""

    def __init__(
        self, samples: Floats, indices: Floats, runs: Ints, schedule: Schedule, seed: int
    ) -> None:
        """`runs` says which run each sample is a copy of."""
        values, targets = torch.from_numpy(samples), torch.from_numpy(indices)
        taught, held = _sides(runs)

        def loss(chosen: Tensor) -> Tensor:
            logits = self._logits(values[chosen])
            return functional.binary_cross_entropy_with_logits(logits, targets[chosen])[None]

        self._spread, self._mean = torch.std_mean(values, dim=(0, 1))
        with repeatable(seed):
            self._entry = nn.Sequential(nn.Linear(samples.shape[2], _INDEX_NODES), nn.ReLU())
            self._lstm = nn.LSTM(_INDEX_NODES, _INDEX_MEMORY, batch_first=True)
            self._head = nn.Sequential(
                nn.Linear(_INDEX_NODES + _INDEX_MEMORY, _INDEX_NODES),
                nn.ReLU(),
                nn.Linear(_INDEX_NODES, indices.shape[2]),
            )
            layers = nn.ModuleList([self._entry, self._lstm, self._head])
            train(
                layers,
                len(taught),
                lambda chosen: loss(taught[chosen]),
                lambda: loss(held),
                schedule,
            )

    @torch.no_grad()
    def indices(self, runs: Floats) -> Floats:
        """Runs × time × target sensors."""
        indices: Floats = self._logits(torch.from_numpy(runs)).sigmoid().numpy()
        return indices

    def _logits(self, values: Tensor) -> Tensor:
        entered = self._entry((values - self._mean) / (self._spread + _LEAST_SPREAD))
        logits: Tensor = self._head(torch.cat([self._lstm(entered)[0], entered], dim=2))
        return logits
