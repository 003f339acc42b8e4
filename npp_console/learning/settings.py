"""The choices that go into a training, as opposed to what it learns."""

from typing import Literal

from pydantic import Field, PositiveFloat

from npp_console.diagnosis.filters import FilterKind
from npp_console.plant.files import Schema


class Settings(Schema):
    updates: int = Field(default=1000, ge=1)
    seed: int = Field(default=1, ge=0)
    stride: int = Field(default=1, ge=1)
    """Steps to a beat. The networks run once a beat."""
    filter: FilterKind = "gaussian"
    filter_seconds: float | None = Field(default=None, gt=0)
    """By default, two beats."""
    repair: Literal["estimate", "decay"] = "estimate"
    components: int = Field(default=256, ge=1)
    width: int = Field(default=128, ge=8)
    lanes: int = Field(default=48, ge=2)
    """Episodes in a batch."""
    chunk: int = Field(default=40, ge=2)
    """Beats of each episode in a batch."""
    rate: float = Field(default=0.007, gt=0)
    made_up: float = Field(default=0.28, ge=0, lt=1)
    """The share of episodes that are made up to teach unknown."""
    operable: tuple[str, ...] = ()
    """As in a model's design. None of these is taught as the second of two events."""
    zeroing: bool = False
    """As in a model's design. It is for a plant that runs for hours at changing load."""
    openings: bool = False
    """Whether an event must open as it did in training. It takes many runs that are much alike."""
    straying: float = Field(default=0, ge=0, le=1)
    """The share of events in which a few sound sensors slowly leave the recorded course."""
    masks: float = Field(default=0, ge=0, le=1)
    """The share of episodes in which the sensor of a telling symptom fails, or its group does."""
    large_errors: float = Field(default=0, ge=0)
    """The weight of the estimator's large errors, beside its likelihood."""
    polish: float = Field(default=0, ge=0)
    """Further updates, as a share of the others, in which failures imitate small events."""
    revisits: float = Field(default=0, ge=0, lt=1)
    """The share of their recorded episodes that retell the runs that still fare badly."""
    shifts: float = Field(default=0, ge=0, lt=1)
    """The share of the rest that last an hour or more, of normal running or of an event."""
    polishes_health: bool = True
    """Otherwise those updates are for the classifier alone."""
    unknown_odds: float = Field(default=0.2, gt=0)
    """Scales the trained odds of unknown, since training shows it far more often than use will."""
    event_odds: dict[str, PositiveFloat] = Field(default_factory=dict)
    """The same for an event whose faintest runs are drawn so often that noise passes for them."""
    caution: float = Field(default=2.0, ge=1)
    """Scales the odds of unknown up again, for verdicts and flags alone."""
    caution_with_failures: float | None = Field(default=None, ge=1)
    """Replaces it while a few sensors have plainly failed. Not for events that have near twins."""
