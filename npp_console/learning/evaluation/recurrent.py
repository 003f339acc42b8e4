"""The papers' GRU, and the plain training that they give it."""

from collections.abc import Callable

import torch
from pydantic import Field
from torch import Tensor, nn

from npp_console.plant.files import Schema


class Schedule(Schema):
    """Adam with early stopping. The defaults are those of Shin, Kim and Lee's Table 1."""

    epochs: int = Field(default=100, ge=1)
    batch: int = Field(default=28, ge=1)
    rate: float = Field(default=0.001, gt=0)
    patience: int = Field(default=10, ge=1)
    anneals: bool = False
    """The rate falls to nothing over the epochs, which makes the most of a short training."""


class Cohort(nn.Module):
    """Independent GRU classifiers of one size, stepped together.

    A small GRU's time goes into calling each operation rather than into arithmetic, so nine of
    them cost about as much as three would apart. Every tensor has the members first.
    """

    def __init__(self, members: int, inputs: int, nodes: int, classes: int) -> None:
        super().__init__()

        def weights(rows: int, columns: int, fill: Callable[[Tensor], Tensor]) -> nn.Parameter:
            matrices = [fill(torch.empty(rows, columns)) for _ in range(members)]
            return nn.Parameter(torch.stack(matrices))

        self.nodes = nodes
        self.input_to_gates = weights(inputs, 2 * nodes, nn.init.xavier_uniform_)
        self.input_to_candidate = weights(inputs, nodes, nn.init.xavier_uniform_)
        self.state_to_gates = weights(nodes, 2 * nodes, nn.init.orthogonal_)
        self.state_to_candidate = weights(nodes, nodes, nn.init.orthogonal_)
        self.state_to_classes = weights(nodes, classes, nn.init.xavier_uniform_)
        self.gate_bias = weights(1, 2 * nodes, nn.init.zeros_)
        self.candidate_bias = weights(1, nodes, nn.init.zeros_)
        self.class_bias = weights(1, classes, nn.init.zeros_)

    def states(self, inputs: Tensor, retained: Tensor | None = None) -> list[Tensor]:
        """From members × time × runs × inputs, each step's state, members × runs × nodes.

        `retained`, laid out like the inputs, is the share of the state that survives to each step.
        """
        members, steps, runs, _ = inputs.shape
        flat = inputs.flatten(1, 2)
        to_gates = torch.baddbmm(self.gate_bias, flat, self.input_to_gates)
        to_candidate = torch.baddbmm(self.candidate_bias, flat, self.input_to_candidate)
        shares = () if retained is None else retained.unbind(1)
        state, states = inputs.new_zeros(members, runs, self.nodes), []
        driven = zip(to_gates.chunk(steps, dim=1), to_candidate.chunk(steps, dim=1), strict=True)
        for step, (gates, candidate) in enumerate(driven):
            state = state * shares[step] if shares else state
            update, reset = torch.baddbmm(gates, state, self.state_to_gates).sigmoid().chunk(2, 2)
            candidate = torch.baddbmm(candidate, reset * state, self.state_to_candidate).tanh()
            state = state.lerp(candidate, update)
            states.append(state)
        return states

    def logits(self, state: Tensor) -> Tensor:
        return torch.baddbmm(self.class_bias, state, self.state_to_classes)


def train(
    network: nn.Module,
    samples: int,
    loss: Callable[[Tensor], Tensor],
    validation_loss: Callable[[], Tensor],
    schedule: Schedule,
) -> None:
    """Both losses have a value for each member; each member ends as it was at its best epoch."""
    parameters = list(network.parameters())
    optimiser = torch.optim.Adam(parameters, schedule.rate, fused=True)
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, schedule.epochs)
    best = [parameter.detach().clone() for parameter in parameters]
    lowest, waited = torch.tensor([torch.inf]), torch.tensor([0])
    for _ in range(schedule.epochs):
        network.train()
        for chosen in torch.split(torch.randperm(samples), schedule.batch):
            optimiser.zero_grad()
            torch.autograd.backward(loss(chosen).sum())
            optimiser.step()
        if schedule.anneals:
            annealing.step()
        network.eval()
        with torch.no_grad():
            losses = validation_loss()
            improved = (losses < lowest) & (waited < schedule.patience)
            lowest, waited = losses.where(improved, lowest), (waited + 1) * ~improved
            for kept, parameter in zip(best, parameters, strict=True):
                kept.copy_(parameter.where(improved.view(-1, *[1] * (kept.ndim - 1)), kept))
        if (waited >= schedule.patience).all():
            break
    for kept, parameter in zip(best, parameters, strict=True):
        parameter.data = kept
