"""A GRU's pass through time, with its gradient written out.

torch's own GRU records a dozen operations for each beat, which is slow on a processor.
Tensors are time × lanes × features, with the gates in torch's order: reset, update, candidate.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def recur(gru: nn.GRU, inputs: Tensor, hidden: Tensor) -> Tensor:
    """Every beat's memory, as `gru` itself would give it."""
    from_input, from_hidden, input_bias, hidden_bias = gru.parameters()
    driven = functional.linear(inputs, from_input, input_bias)
    remembered: Tensor = _Recurrence.apply(driven, hidden, from_hidden, hidden_bias)
    return remembered


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, driven: Tensor, first: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        steps, (lanes, width) = len(driven), first.shape
        memory = first.new_empty(steps + 1, lanes, width)
        memory[0] = first
        # The loop turns these into the two gates, and what the candidate recalls.
        gates = functional.pad(driven[..., : 2 * width], (0, width)).add_(bias)
        candidates = driven[..., 2 * width :].clone()
        parts = (gates, gates[..., : 2 * width], *gates.chunk(3, dim=2), candidates)
        columns = weights.T.contiguous()
        for whole, both, reset, update, recalled, candidate, before, after in zip(
            *parts, memory[:-1], memory[1:], strict=True
        ):
            whole.addmm_(before, columns)
            both.sigmoid_()
            torch.lerp(candidate.addcmul_(reset, recalled).tanh_(), before, update, out=after)
        ctx.save_for_backward(weights, gates, candidates, memory)
        return memory[1:]

    @staticmethod
    def backward(ctx: Any, *given: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        weights, gates, candidates, memory = ctx.saved_tensors
        reset, update, recalled = gates.chunk(3, dim=2)
        before, kept = memory[:-1], 1 - update
        to_candidate = kept * (1 - candidates.square())
        to_recalled = to_candidate * reset
        to_reset = to_recalled * recalled * (1 - reset)
        to_update = (before - candidates) * update * kept
        # Slopes of each beat's memory, which the loop turns into gradients.
        slopes = torch.stack([to_reset, to_update, to_recalled], dim=2)
        of_gates = slopes.flatten(2)
        of_memory = functional.pad(given[0], (0, 0, 0, 0, 1, 0))
        beats = zip(slopes, of_gates, update, of_memory[:-1], of_memory[1:], strict=True)
        for slope, of_gate, carried, earlier, later in reversed(list(beats)):
            slope.mul_(later[:, None])
            earlier.addcmul_(later, carried).addmm_(of_gate, weights)
        of_weights = of_gates.flatten(0, 1).T @ before.flatten(0, 1)
        of_bias = of_gates.sum(dim=(0, 1))
        torch.mul(to_candidate, of_memory[1:], out=slopes[:, :, 2])
        return of_gates, of_memory[0], of_weights, of_bias
