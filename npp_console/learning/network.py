"""The trainable twin of `diagnosis.network.Network`."""

from dataclasses import astuple

import torch
from torch import Tensor, nn

from npp_console.diagnosis.network import Network
from npp_console.learning.recurrence import recur
from npp_console.plant.arrays import Floats, Ints

_LONGEST_MEMORY_BEATS = 60
_PARAMETERS = (
    *("entry.weight", "entry.bias"),
    *("gru.weight_ih_l0", "gru.bias_ih_l0", "gru.weight_hh_l0", "gru.bias_hh_l0"),
    *("head.weight", "head.bias", "output.weight", "output.bias"),
)
"""In the order of the twin's fields."""


class TrainableNetwork(nn.Module):
    def __init__(self, inputs: int, entry: int, width: int, head: int, outputs: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, entry)
        self.gru = nn.GRU(entry, width)
        self.head = nn.Linear(width + entry, head)
        self.output = nn.Linear(head, outputs)
        with torch.no_grad():
            self.output.weight.mul_(0.1)
            # Units start with memories of many lengths, which truncated training finds slowly.
            memories = torch.linspace(0, 1, width) * torch.tensor(_LONGEST_MEMORY_BEATS).log()
            self.gru.get_parameter("bias_hh_l0")[width : 2 * width] = memories - 1

    def forward(
        self, inputs: Tensor, hidden: Tensor, kept: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Takes and gives what the twin does."""
        entered = self.entry(inputs.transpose(1, 2).contiguous()).relu()
        if kept is None:
            remembered = recur(self.gru, entered, hidden.T)
        else:
            last, steps = hidden.T, []
            for step_input, step_kept in zip(entered, kept, strict=True):
                last = recur(self.gru, step_input[None], last * step_kept.T)[0]
                steps.append(last)
            remembered = torch.stack(steps)
        headed = self.head(torch.cat([remembered, entered], dim=2)).relu()
        return self.output(headed).transpose(1, 2), remembered[-1].T

    def twin(self) -> Network:
        """The numpy network, valid until this one's next update."""

        def array(name: str) -> Floats:
            values = self.get_parameter(name).detach().numpy()
            return values if values.ndim == 2 else values[:, None]

        return Network(*map(array, _PARAMETERS))

    def adopt(self, twin: Network) -> None:
        arrays = (torch.from_numpy(array) for array in astuple(twin))
        self.load_state_dict(
            {
                name: array[:, 0] if "bias" in name else array
                for name, array in zip(_PARAMETERS, arrays, strict=True)
            }
        )


class Recorded:
    """Runs a trainable network for a stage of the pipeline, and keeps its outputs for the loss."""

    def __init__(self, network: TrainableNetwork) -> None:
        self._network, self.width = network, network.gru.hidden_size
        self.outputs = torch.empty(0)

    def __call__(self, inputs: Floats, hidden: Floats) -> tuple[Floats, Floats]:
        self.outputs, last = self._network(torch.from_numpy(inputs), torch.from_numpy(hidden))
        return self.outputs.detach().contiguous().numpy(), last.detach().numpy()


class Replayable:
    """Runs every lane without gradients, so that only a few need be run again with them."""

    def __init__(self, network: TrainableNetwork) -> None:
        self._network, self.width = network, network.gru.hidden_size

    def __call__(self, inputs: Floats, hidden: Floats) -> tuple[Floats, Floats]:
        self._given = (inputs, hidden)
        return self._network.twin()(inputs, hidden)

    def replay(self, lanes: Ints, leading: Tensor) -> Tensor:
        """`leading` holds the first few inputs of all lanes again, with their gradients."""
        inputs, hidden = (torch.from_numpy(part[..., lanes]) for part in self._given)
        inputs = torch.cat([leading[..., lanes], inputs[:, leading.shape[1] :]], dim=1)
        outputs: Tensor = self._network(inputs, hidden)[0]
        return outputs
