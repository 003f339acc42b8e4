"""A second event minutes into the first, as instructors write their scenarios."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched, cycle, islice

import numpy as np

from npp_console.runs.run import Run
from npp_console.simulator.batch import simulate
from npp_console.simulator.events import EVENTS
from npp_console.simulator.sampling import Mix, draw_malfunction, draw_scenario
from npp_console.simulator.scenario import Scenario

_SECONDS_INTO_EVENT = (100, 700)
_FIRST_EVENTS = Mix(after=1100, crews=0.4, stray_actions=0.2)
_MANOEUVRES = ("reactor_trip", "turbine_trip", "rcp_trip")
"""An operator may bring these about during any event, so they make no second one."""
_PAIRS_AT_ONCE = 240


@dataclass(frozen=True)
class Sequel:
    events: tuple[str, ...]
    run: Run
    first_alone: Run
    """The same scenario without the second event."""


def simulate_sequels(count: int, seed: int) -> Iterator[Sequel]:
    """Each event takes its turn as the first."""
    firsts = enumerate(islice(cycle(EVENTS), count))
    drawn = (_draw(event, np.random.default_rng([seed, number])) for number, event in firsts)
    for batch in batched(drawn, _PAIRS_AT_ONCE, strict=False):
        runs = simulate([scenario for pair in batch for scenario in pair])
        for (scenario, _), run, first_alone in zip(batch, runs[::2], runs[1::2], strict=True):
            yield Sequel(tuple(one.event for one in scenario.malfunction), run, first_alone)


def _draw(event: str, random: np.random.Generator) -> tuple[Scenario, Scenario]:
    alone = draw_scenario(event, random, _FIRST_EVENTS)
    second = random.choice([name for name in EVENTS if name not in (event, *_MANOEUVRES)])
    at = alone.malfunction[0].at + int(random.integers(*_SECONDS_INTO_EVENT))
    return alone.with_commands([draw_malfunction(str(second), random, at)]), alone
