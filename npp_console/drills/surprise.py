"""“Surprise me”: a diagnosis drill drawn from a seed."""

import random
import secrets
from collections.abc import Sequence

from npp_console.drills.attempt import Assignment
from npp_console.drills.drill import Answer, Drill, procedures_for
from npp_console.plant.definition import NORMAL
from npp_console.runs.faults import FaultKind
from npp_console.simulator.commands import FailedSensor, Malfunction, simulated_plant
from npp_console.simulator.events import EVENTS
from npp_console.simulator.scenario import Initial, Scenario

_SEEDS = 1_000_000
_ONSET_SECONDS = (20, 90)
_SECONDS_ALLOWED = 300
_SECONDS_TO_SPARE = 30
_WEAK_EVENT_CHANCE = 0.5
_FAILED_SENSOR_CHANCE = 0.3
_NOISE = 0.002
_POWERS = (100, 100, 90, 80)
# A channel that drifts away from its two neighbours can be told whatever else is going on.
_FAULT_KINDS: tuple[FaultKind, ...] = ("slow_drift_up", "rapid_drift_up")


def surprise_me(seed: int | None = None, weak_events: Sequence[str] = ()) -> Assignment:
    """The same seed and weak events give the same drill. Half the draws are from the weak ones."""
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    rng, folder = random.Random(seed), simulated_plant()
    plant = folder.plant
    choices = [NORMAL, *(event.id for event in plant.events if not event.caveat)]
    weak = [event for event in weak_events if event in choices]
    chosen = rng.choice(weak if weak and rng.random() < _WEAK_EVENT_CHANCE else choices)
    onset = rng.randint(*_ONSET_SECONDS)

    malfunctions, location = [], None
    if event := plant.event_by_id.get(chosen):
        places = [place for place in event.locations if place in EVENTS[chosen].modes[0].locations]
        location = rng.choice(places) if places else None
        malfunctions.append(Malfunction(event=chosen, location=location, at=onset))
    faults = []
    if chosen == NORMAL or rng.random() < _FAILED_SENSOR_CHANCE:
        faults.append(
            FailedSensor(tag=rng.choice(_spare_channels()), kind=rng.choice(_FAULT_KINDS), at=onset)
        )

    drill = Drill(
        title=f"Surprise {seed}",
        briefing="You have the watch, and the plant is steady. Something will happen. Declare "
        "what it is, where, which procedure applies, and any instrument that you cannot trust. "
        "You need not work the controls.",
        objectives=(f"Diagnose within {_SECONDS_ALLOWED // 60} minutes of the first sign.",),
        scenario=Scenario(
            duration=onset + _SECONDS_ALLOWED + _SECONDS_TO_SPARE,
            seed=seed,
            noise=_NOISE,
            initial=Initial(power=rng.choice(_POWERS)),
            malfunction=tuple(malfunctions),
            sensor_fault=tuple(faults),
        ),
        answer=Answer(
            event=chosen,
            location=location,
            procedures=procedures_for(event, folder) if event else (),
            sensors=tuple(fault.tag for fault in faults),
            within=_SECONDS_ALLOWED,
        ),
    )
    return Assignment(drill=drill, seed=seed, adviser=drill.adviser)


def _spare_channels() -> list[str]:
    """The last of each set of redundant channels: none is in control, so the plant stays as is."""
    sensors = simulated_plant().plant.sensors
    return list({sensor.channel_of: sensor.tag for sensor in sensors if sensor.channel_of}.values())
