"""The one recurrent network that the estimator, the monitor and the classifier all use.

`learning.network` is its trainable twin. Inference stays in numpy because importing torch takes
longer than diagnosing a file.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from npp_console.plant.arrays import Floats

_ZERO, _HALF, _ONE = np.array([0, 0.5, 1], dtype=np.float32)


class Recurrent(Protocol):
    @property
    def width(self) -> int: ...

    def __call__(self, inputs: Floats, hidden: Floats) -> tuple[Floats, Floats]:
        """Map time × features × lanes, and width × lanes, to outputs and the next hidden state."""


@dataclass(frozen=True)
class Network:
    """A dense layer, a GRU, and a two-layer head that sees both. Biases are columns."""

    entry: Floats
    entry_bias: Floats
    gates_from_input: Floats
    gates_from_input_bias: Floats
    gates_from_hidden: Floats
    gates_from_hidden_bias: Floats
    head: Floats
    head_bias: Floats
    output: Floats
    output_bias: Floats

    @property
    def width(self) -> int:
        return int(self.gates_from_hidden.shape[1])

    def __call__(
        self, inputs: Floats, hidden: Floats, kept: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """`kept`, time × width × lanes, is the share of memory that reaches each step."""
        steps, _, lanes = inputs.shape
        width, (gating, recalling, proposing, heading) = self.width, self._folded
        outputs = np.empty((steps, len(self.output), lanes), dtype=np.float32)
        # A row of ones between the two parts carries the biases of whatever reads either.
        joined = np.ones((width + 1 + len(self.entry), lanes), dtype=np.float32)
        joined[:width] = hidden
        hidden, entered = joined[:width], joined[width + 1 :]
        gates = np.empty((2 * width, lanes), dtype=np.float32)
        candidate, recalled = np.empty_like(gates).reshape(2, width, lanes)
        headed = np.empty((len(self.head), lanes), dtype=np.float32)
        for step in range(steps):
            if kept is not None:
                hidden *= kept[step]
            np.matmul(self.entry, inputs[step], out=entered)
            entered += self.entry_bias
            np.maximum(entered, _ZERO, out=entered)
            # Twice the reset and update gates, since 2 sigmoid(x) = 1 + tanh(x / 2).
            np.tanh(np.matmul(gating, joined, out=gates), out=gates)
            gates += _ONE
            np.matmul(recalling, joined[: width + 1], out=recalled)
            recalled *= gates[:width]
            np.matmul(proposing, joined[width:], out=candidate)
            candidate += recalled
            np.tanh(candidate, out=candidate)
            hidden -= candidate
            hidden *= gates[width:]
            hidden *= _HALF
            hidden += candidate
            np.maximum(np.matmul(heading, joined, out=headed), _ZERO, out=headed)
            np.matmul(self.output, headed, out=outputs[step])
        outputs += self.output_bias
        return outputs, hidden

    @cached_property
    def _folded(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The weights with their biases and constant factors, for fewer passes over the lanes."""
        width, split = self.width, 2 * self.width
        from_hidden = np.hstack([self.gates_from_hidden, self.gates_from_hidden_bias])
        from_input = np.hstack([self.gates_from_input_bias, self.gates_from_input])
        gating = np.hstack([from_hidden[:split], self.gates_from_input[:split]])
        gating[:, width] += from_input[:split, 0]
        heading = np.hstack([self.head[:, :width], self.head_bias, self.head[:, width:]])
        return gating / 2, from_hidden[split:] / 2, from_input[split:], heading


def sigmoid(values: Floats) -> Floats:
    # Through tanh, which cannot overflow.
    result: Floats = values * 0.5
    np.tanh(result, out=result)
    result *= 0.5
    result += 0.5
    return result


def softmax(logits: Floats, axis: int) -> Floats:
    weights: Floats = np.exp(logits - logits.max(axis=axis, keepdims=True))
    weights /= weights.sum(axis=axis, keepdims=True)
    return weights
