"""The conditions under which every network is trained."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits


def tune_thread() -> None:
    """At these sizes an operation is fastest on one thread, and denormals are very slow."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """A tuned thread, and random numbers of torch's own."""
    tune_thread()
    try:
        with threadpool_limits(1), torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        # The setting reaches numpy too, so it must not outlast the training.
        torch.set_flush_denormal(False)
