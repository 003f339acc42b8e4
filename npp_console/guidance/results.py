"""What guidance is given, and what it says about each step."""

from dataclasses import dataclass
from enum import IntEnum

from npp_console.plant.arrays import Bools, Floats, Ints

MOST_PROCEDURES = 6
NONE = -1
"""In an array of indices: no procedure, no step."""

TRUSTING, AS_READ = 0, 1
"""Everything is judged twice: without the flagged sensors, and as the instruments read."""


class Outcome(IntEnum):
    """Twice the truth value of a condition."""

    NOT_MET = 0
    UNKNOWN = 1
    MET = 2


class AlarmState(IntEnum):
    NORMAL = 0
    CLEARED = 1
    """Acknowledged and gone, and listed until it is reset."""
    ACKNOWLEDGED = 2
    CLEARED_UNSEEN = 3
    """Gone before anybody acknowledged it."""
    NEW = 4


def standing(states: Ints) -> Bools:
    """Where an alarm's condition holds, acknowledged or not."""
    stands: Bools = (states == AlarmState.NEW.value) | (states == AlarmState.ACKNOWLEDGED.value)
    return stands


@dataclass(frozen=True)
class Observations:
    """A block of one run, on the plant's step. Every array starts with time."""

    readings: Floats
    """× the plant's tags, in their own units. NaN is missing."""
    flagged: Bools
    """× the model's tags."""
    diagnosis: Ints
    """An index into the model's verdicts."""


@dataclass(frozen=True)
class GuidanceResults:
    """Every array starts with time. The `Handbook` says what their columns stand for."""

    procedures: Ints
    """× MOST_PROCEDURES: the one to be in, those to expect, then NONE."""
    tripped: Bools
    injection: Bools
    required: Bools
    """A trip or an injection is called for, and has not happened."""
    flagged: Bools
    """× the plant's tags."""
    checks: Ints
    """× (TRUSTING, AS_READ) × conditions: an Outcome."""
    values: Floats
    """× (TRUSTING, AS_READ) × quantities, then the voted value of each tripping setpoint."""
    first_out: Ints
    """The state of the plant's first-out indication; 0 if it has none."""
    alarms: Ints
    """× alarms: an AlarmState."""
    place: Ints
    """The step that the crew is at, as an index into `Handbook.places`, or NONE."""
    done: Ints
    """× bytes: a bit for each of `Handbook.places`."""
    watching: Bools
    """Red and orange paths govern."""
