"""The trainable twin of `diagnosis.network.Network`."""

import torch
from torch import Tensor, nn

from npp_console.diagnosis.network import Network
from npp_console.plant.arrays import Floats

_LONGEST_MEMORY_BEATS = 60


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

    def forward(self, inputs: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Time × features × lanes and width × lanes, as in the twin."""
        entered = self.entry(inputs.transpose(1, 2).contiguous()).relu()
        remembered, last = self.gru(entered, hidden.T[None].contiguous())
        headed = self.head(torch.cat([remembered, entered], dim=2)).relu()
        return self.output(headed).transpose(1, 2), last[0].T

    def twin(self) -> Network:
        """The numpy network. It shares this one's memory, and so follows its training."""

        def array(name: str) -> Floats:
            values = self.get_parameter(name).detach().numpy()
            return values if values.ndim == 2 else values[:, None]

        names = (
            *("entry.weight", "entry.bias"),
            *("gru.weight_ih_l0", "gru.bias_ih_l0", "gru.weight_hh_l0", "gru.bias_hh_l0"),
            *("head.weight", "head.bias", "output.weight", "output.bias"),
        )
        return Network(*map(array, names))
