"""Seeded random scenarios, for training, evaluation and data sets."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from npp_console.plant.definition import NORMAL
from npp_console.runs.faults import FAULT_KINDS
from npp_console.runs.run import Run
from npp_console.simulator.commands import Command, FailedSensor, Failure, LoadChange, Malfunction
from npp_console.simulator.crews import Crew
from npp_console.simulator.events import EVENTS, FAILURES, LOOPS
from npp_console.simulator.line_ups import draw_line_ups, draw_upset
from npp_console.simulator.scenario import CoreAge, Initial, Scenario
from npp_console.simulator.strays import stray_actions

# The channels that steer a controller, and the switch that chooses another.
CONTROLLING_CHANNELS = {
    "PZR_P_1": "pressure_channel",
    "PZR_L_1": "level_channel",
    **{f"SG_L_{loop}_1": f"sg_level_channel_{loop.lower()}" for loop in LOOPS},
}
# Other instruments that a controller reads.
CONTROLLER_INPUTS = (
    "VCT_L",
    *(f"{tag}_{loop}" for tag in ("STEAM_FLOW", "FEED_FLOW", "SG_P") for loop in LOOPS),
)

_FULL_POWER_SHARE = 0.4
_DEFAULT_MODE_SHARE = 0.3
_LARGEST_SIZE_SHARE = 0.08
_RAMP_SHARE, _LONGEST_RAMP = 0.25, 60.0
_SECONDS_BETWEEN_LOAD_CHANGES = (120.0, 1500.0)
_TRIMS = (1, 1, 2, 2, 3, 4)


@dataclass(frozen=True)
class Mix:
    """What to draw. Each share is the chance that a scenario has that feature."""

    events: tuple[str, ...] = (NORMAL, *EVENTS)
    """Taken in turn; repeat one to weight it."""
    start: tuple[float, float] = (100.0, 400.0)
    """The seconds of normal running before the event."""
    after: float = 900.0
    """Seconds from the event to the end."""
    smallest: float = 0.0
    """How far up the logarithm of a mode's usual sizes the draws begin, from 0 to 1."""
    noise: float | Literal["plant-like"] = 0.0
    load_changes: float = 0.5
    """Of normal runs."""
    load_changes_with_event: float = 0.1
    trims: float = 0.0
    """Of load changes: those of a few per cent, which look much like a small steam leak."""
    crews: float = 0.0
    """Of runs with an event, a failed channel or a failed automatic action."""
    failed_channels: float = 0.0
    failed_actions: float = 0.0
    second_events: float = 0.0
    stray_actions: float = 0.0
    line_ups: float = 0.0
    """Of all runs."""
    upsets: float = 0.0
    """Of normal runs."""


def first_row_tripped(run: Run) -> int | None:
    tripped = (run.values if run.truth is None else run.truth)[:, run.tags.index("TRIP_BREAKERS")]
    return int(tripped.argmax()) if tripped.any() else None


def draw_scenarios(count: int, seed: int, mix: Mix | None = None, first: int = 0) -> list[Scenario]:
    """Scenarios `first` onwards of the endless series that `seed` and `mix` stand for."""
    mix = mix or Mix()
    return [
        draw_scenario(
            mix.events[number % len(mix.events)], np.random.default_rng([seed, number]), mix
        )
        for number in range(first, first + count)
    ]


def draw_scenario(event: str, random: np.random.Generator, mix: Mix) -> Scenario:
    power = 100.0 if random.random() < _FULL_POWER_SHARE else float(random.integers(30, 101))
    start = float(round(random.uniform(*mix.start)))
    duration = start + mix.after
    crew, attended = Crew(random, power), random.random() < mix.crews
    commands: list[Command] = []
    if event == NORMAL:
        if random.random() < mix.load_changes:
            commands += _load_changes(random, mix, power, start, duration)
        if mix.upsets and random.random() < mix.upsets:
            commands.append(draw_upset(random, start))
    else:
        malfunction = draw_malfunction(event, random, start, mix.smallest)
        commands.append(malfunction)
        if random.random() < mix.load_changes_with_event:
            commands += _load_changes(random, mix, power, random.uniform(0, start), start)
        if random.random() < mix.second_events:
            other = str(random.choice([name for name in EVENTS if name != event]))
            commands.append(draw_malfunction(other, random, start + float(random.integers(60))))
        crew.respond(malfunction)
        if random.random() < mix.failed_actions:
            # Trip breakers that stay shut are an event of their own.
            system = str(random.choice([name for name in FAILURES if name != "trip_breakers"]))
            commands.append(Failure(system=system))
            crew.back_up(system)
        if mix.stray_actions and random.random() < mix.stray_actions:
            commands += stray_actions(random, start)
    if mix.line_ups and random.random() < mix.line_ups:
        commands += draw_line_ups(random, event, start)
    if random.random() < mix.failed_channels:
        fault = _failed_channel(random, start)
        commands.append(fault)
        if fault.tag in CONTROLLING_CHANNELS:
            crew.change_channel(fault, CONTROLLING_CHANNELS[fault.tag])
    scenario = Scenario(
        duration=duration,
        seed=int(random.integers(2**31)),
        noise=mix.noise,
        initial=Initial(power=power, core_age=get_args(CoreAge)[random.integers(3)]),
    )
    return scenario.with_commands(commands + (crew.commands if attended else []))


def draw_malfunction(
    event: str, random: np.random.Generator, at: float, smallest: float = 0.0
) -> Malfunction:
    """Sizes are log-uniform over the mode's usual range, with some at its very top."""
    modes = EVENTS[event].modes
    mode = modes[0 if random.random() < _DEFAULT_MODE_SHARE else random.integers(len(modes))]
    size, ramp = None, 0.0
    if mode.size:
        low, high = np.log(mode.size.usual)
        drawn = np.exp(random.uniform(low + smallest * (high - low), high))
        size = (
            mode.size.usual[1] if random.random() < _LARGEST_SIZE_SHARE else float(f"{drawn:.3g}")
        )
        if random.random() < _RAMP_SHARE:
            ramp = float(round(random.uniform(5, _LONGEST_RAMP)))
    location = str(random.choice(mode.locations)) if mode.locations else None
    return Malfunction(event=event, mode=mode.id, size=size, location=location, ramp=ramp, at=at)


def _load_changes(
    random: np.random.Generator, mix: Mix, load: float, time: float, end: float
) -> list[LoadChange]:
    changes = []
    while time < end:
        target, rate = float(random.integers(30, 101)), round(random.uniform(0.5, 5.0), 1)
        if mix.trims and random.random() < mix.trims:
            target = load + int(random.choice(_TRIMS)) * (1 if target > load else -1)
            target = min(max(target, 30.0), 100.0)
        changes.append(LoadChange(to=target, rate=rate, at=round(time)))
        time += 60 * abs(target - load) / rate + random.uniform(*_SECONDS_BETWEEN_LOAD_CHANGES)
        load = target
    return changes


def _failed_channel(random: np.random.Generator, start: float) -> FailedSensor:
    """Fails from 70 s before the event to 500 s after it."""
    tags = tuple(CONTROLLING_CHANNELS) if random.random() < 0.6 else CONTROLLER_INPUTS
    kind = FAULT_KINDS[random.integers(len(FAULT_KINDS))]
    sizes = {
        "step": round(random.uniform(10, 40)) * int(random.choice([-1, 1])),
        "oscillation": round(random.uniform(10, 30)),
    }
    return FailedSensor(
        tag=str(random.choice(tags)),
        kind=kind,
        at=max(round(start + random.uniform(-70, 500)), 0),
        size=sizes.get(kind),
        period=round(random.uniform(60, 180)),
    )
