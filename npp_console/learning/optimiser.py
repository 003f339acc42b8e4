"""Updates for the networks' weights."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.02
_WARM_UP = 0.02
_COOL_DOWN = 0.9


class Optimiser:
    """Muon for the matrices, which here learns several times faster than Adam; Adam for the rest.

    torch's own Muon works in bfloat16, which is slow on most processors.
    """

    def __init__(self, networks: Sequence[nn.Module], rate: float) -> None:
        self._networks, self._rate = networks, rate
        parameters = [parameter for network in networks for parameter in network.parameters()]
        self._matrices = [(p, torch.zeros_like(p)) for p in parameters if p.ndim == 2]
        self._adam = torch.optim.Adam([p for p in parameters if p.ndim < 2], betas=(0.9, 0.98))

    def step(self, loss: Tensor, progress: float) -> None:
        """`progress` runs from 0 to 1 over the training."""
        torch.autograd.backward(loss)
        self._descend(progress)

    @torch.no_grad()
    def _descend(self, progress: float) -> None:
        rate = self._rate * min(progress / _WARM_UP + 0.01, 1, (1 - progress) / _COOL_DOWN + 0.005)
        for network in self._networks:
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for matrix, velocity in self._matrices:
            if matrix.grad is not None:
                velocity.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonal(matrix.grad.lerp(velocity, _MOMENTUM))
                matrix.mul_(1 - rate * _WEIGHT_DECAY)
                # Each weight moves by a like share of its starting size, whatever the layer's.
                matrix.add_(direction, alpha=-rate * 2 * max(1, len(matrix) / len(matrix.T)) ** 0.5)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for network in self._networks:
            network.zero_grad()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Push all singular values towards one, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide: Tensor = (matrix.T if tall else matrix) / (matrix.square().sum().sqrt() + 1e-12)
    for _ in range(4):
        gram = wide @ wide.T
        wide = torch.addmm(
            wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445
        )
    return wide.T if tall else wide
