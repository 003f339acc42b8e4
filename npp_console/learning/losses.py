"""What each of the three networks is trained to lower. Tensors are time × ... × lanes."""

import torch
from torch import Tensor
from torch.nn import functional

from npp_console.diagnosis.health import SMALLEST_SPREAD

_STAND_IN_WEIGHT = 15.0
"""An estimate matters most where it stands in for a reading."""
_LARGE_ERROR, _LARGE_STAND_IN_WEIGHT = 0.05, 5.0


def class_loss(logits: Tensor, credit: Tensor) -> Tensor:
    """Minus the log of the credit that the answer earns, for each beat and lane."""
    return -torch.logsumexp(logits.log_softmax(dim=1) + (credit + 1e-12).log(), dim=1)


def location_loss(logits: Tensor, location: Tensor) -> Tensor:
    return functional.cross_entropy(logits, location, ignore_index=-1, reduction="none").mean()


def estimate_loss(estimate: Tensor, log_spread: Tensor, truth: Tensor, stands_in: Tensor) -> Tensor:
    """The likelihood of a Laplace error, weighted so that hard states are not given up."""
    weight = ~truth.isnan() * (1 + (_STAND_IN_WEIGHT - 1) * stands_in)
    spread = log_spread.clamp(max=0).exp() + SMALLEST_SPREAD
    likelihood = (estimate - truth.nan_to_num()).abs() / spread + spread.log()
    return (weight * (spread.detach() / 0.02).sqrt() * likelihood).mean()


def large_error_loss(estimate: Tensor, truth: Tensor, stands_in: Tensor, steady: Tensor) -> Tensor:
    """The likelihood lets a rare state keep a large error, for which a sound sensor is blamed."""
    weight = (steady & ~truth.isnan()) * (1 + (_LARGE_STAND_IN_WEIGHT - 1) * stands_in)
    scaled = (estimate / _LARGE_ERROR, truth.nan_to_num() / _LARGE_ERROR)
    return (weight * functional.huber_loss(*scaled, reduction="none", delta=2.0)).mean()


def target_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy for each element; a target below zero earns none."""
    return functional.binary_cross_entropy_with_logits(
        logits, target.clamp(min=0), weight=(target >= 0).float(), reduction="none"
    )
