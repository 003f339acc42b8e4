"""The conditions under which every network is trained."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread, which is fastest at these sizes, and random numbers of torch's own."""
    torch.set_num_threads(1)
    # Denormals are very slow. The setting reaches numpy too, so it must not outlast the training.
    torch.set_flush_denormal(True)
    try:
        with threadpool_limits(1), torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_flush_denormal(False)
