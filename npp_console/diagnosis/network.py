"""The one recurrent network that the estimator, the monitor and the classifier all use.

`learning.network` is its trainable twin. Inference stays in numpy because importing torch takes
longer than diagnosing a file.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from npp_console.diagnosis.running import HALF, ONE, ZERO
from npp_console.plant.arrays import Floats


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
        joined = np.empty((width + 1 + len(self.entry), lanes), dtype=np.float32)
        joined[:width], joined[width] = hidden, ONE
        hidden, entered = joined[:width], joined[width + 1 :]
        for step in range(steps):
            if kept is not None:
                hidden *= kept[step]
            np.matmul(self.entry, inputs[step], out=entered)
            entered += self.entry_bias
            np.maximum(entered, ZERO, out=entered)
            # Twice the reset and update gates, since 2 sigmoid(x) = 1 + tanh(x / 2).
            gates = gating @ joined
            np.tanh(gates, out=gates)
            gates += ONE
            candidate = recalling @ joined[: width + 1]
            candidate *= gates[:width]
            candidate += proposing @ joined[width:]
            np.tanh(candidate, out=candidate)
            hidden -= candidate
            hidden *= gates[width:]
            hidden *= HALF
            hidden += candidate
            headed = heading @ joined
            np.matmul(self.output, np.maximum(headed, ZERO, out=headed), out=outputs[step])
        outputs += self.output_bias[None]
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
    result: Floats = np.tanh(values * HALF) * HALF + HALF
    return result


def softmax(logits: Floats) -> Floats:
    """Along the second axis."""
    weights: Floats = np.exp(logits - np.maximum.reduce(logits, axis=1, keepdims=True))
    weights /= np.add.reduce(weights, axis=1, keepdims=True)
    return weights
