"""Events that a scenario may ask for, but with an unusual size, ramp or end."""

from collections.abc import Iterator
from itertools import batched, cycle, islice
from typing import Literal

import numpy as np

from npp_console.runs.run import Run
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import Repair
from npp_console.simulator.events import EVENTS
from npp_console.simulator.sampling import Mix, draw_scenario
from npp_console.simulator.scenario import Scenario

type Oddity = Literal["slow", "small", "large", "cleared"]

_RAMP_SECONDS = (60, 900)
_SECONDS_TO_CLEARING = (30, 600)
_SMALLEST_SHARE = 0.15
"""Of the smallest usual size."""
_MIX = Mix(after=1100, load_changes_with_event=0)
"""Whatever moves is then the event's doing, which tells when it shows."""
_RUNS_AT_ONCE = 480


def simulate_oddities(count: int, seed: int) -> Iterator[tuple[Oddity, Run]]:
    for batch in batched(enumerate(islice(cycle(_pairings()), count)), _RUNS_AT_ONCE, strict=False):
        scenarios = [_draw(*pair, np.random.default_rng([seed, number])) for number, pair in batch]
        yield from zip((oddity for _, (_, oddity) in batch), simulate(scenarios), strict=True)


def _pairings() -> Iterator[tuple[str, Oddity]]:
    """Slow ones come twice, since they also take every usual size."""
    for name, event in EVENTS.items():
        if size := event.modes[0].size:
            yield from ((name, "slow"), (name, "small"), (name, "slow"), (name, "cleared"))
            if size.high > size.usual[1]:
                yield name, "large"


def _draw(event: str, oddity: Oddity, random: np.random.Generator) -> Scenario:
    scenario = draw_scenario(event, random, _MIX)
    (malfunction,) = scenario.malfunction
    if oddity == "cleared":
        lasts = round(_log_uniform(_SECONDS_TO_CLEARING, random))
        return scenario.with_commands([Repair(event=event, at=malfunction.at + lasts)])
    size = malfunction.chosen_mode.size
    assert size is not None
    field, limits = {
        "slow": ("ramp", _RAMP_SECONDS),
        "small": ("size", (_SMALLEST_SHARE * size.usual[0], size.usual[0])),
        "large": ("size", (size.usual[1], size.high)),
    }[oddity]
    odd = malfunction.model_copy(update={field: _log_uniform(limits, random)})
    return scenario.model_copy(update={"malfunction": (odd,)})


def _log_uniform(limits: tuple[float, float], random: np.random.Generator) -> float:
    low, high = limits
    return float(low * (high / low) ** random.random())
