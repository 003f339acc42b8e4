"""The one recurrent network that the estimator, the monitor and the classifier all use.

`learning.network` is its trainable twin. Inference stays in numpy because importing torch takes
longer than diagnosing a file.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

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
        width = self.width
        outputs = np.empty((steps, len(self.output), lanes), dtype=np.float32)
        both = np.empty((width + len(self.entry), lanes), dtype=np.float32)
        both[:width] = hidden
        hidden, entered = both[:width], both[width:]
        for step in range(steps):
            if kept is not None:
                hidden *= kept[step]
            np.maximum(_affine(self.entry, inputs[step], self.entry_bias), 0, out=entered)
            from_input = _affine(self.gates_from_input, entered, self.gates_from_input_bias)
            from_hidden = _affine(self.gates_from_hidden, hidden, self.gates_from_hidden_bias)
            gates = sigmoid(from_input[: 2 * width] + from_hidden[: 2 * width])
            candidate = from_hidden[2 * width :]
            candidate *= gates[:width]
            candidate += from_input[2 * width :]
            np.tanh(candidate, out=candidate)
            hidden -= candidate
            hidden *= gates[width:]
            hidden += candidate
            headed = _affine(self.head, both, self.head_bias)
            np.matmul(self.output, np.maximum(headed, 0, out=headed), out=outputs[step])
        outputs += self.output_bias
        return outputs, hidden


def _affine(weights: Floats, values: Floats, bias: Floats) -> Floats:
    result: Floats = weights @ values
    result += bias
    return result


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
