"""Operators' actions that no event calls for, to test that a diagnosis outlasts them.

Training shows the routine ones in every event. Each of the others it shows in every other event,
and scoring in the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, product

import numpy as np

from npp_console.runs.run import Run
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import Action, simulated_controls
from npp_console.simulator.crews import SHUT_MSIVS, STOP_PUMPS, TRIP, Move
from npp_console.simulator.events import EVENTS, LOOPS
from npp_console.simulator.sampling import Mix, draw_scenario
from npp_console.simulator.scenario import Scenario

_EARLIEST_SECONDS, _LATEST_SCORED_SECONDS, _LATEST_TAUGHT_SECONDS = 120, 360, 700
"""Into the event. A scored one needs time to do harm, and a taught one is as late as a sequel."""
_SECONDS_BETWEEN_MOVES = 5
_SECONDS_TO_SHOW, _SECONDS_TO_FOLLOW = 20, 540
_RUNS_AT_ONCE = 240


@dataclass(frozen=True)
class Manoeuvre:
    name: str
    moves: Callable[[str], Sequence[Move]]
    """Given the letter of a sound loop. The last move is the one that makes it this manoeuvre."""
    usual_in: tuple[str, ...] = ()
    """The events in which a crew may do this, and for which it is therefore not drawn."""


def _isolate(loop: str) -> Sequence[Move]:
    return TRIP, (f"main_feed_{loop}", "shut"), (f"afw_valve_{loop}", 0), (f"msiv_{loop}", "shut")


_TRIP_TURBINE: Move = ("turbine_trip", None)
_SHUT_LETDOWN: Move = ("letdown", "shut")
_OPEN_RELIEFS = tuple((f"sg_relief_{loop.lower()}", 25) for loop in LOOPS)
ROUTINE = (
    Manoeuvre("reactor tripped", lambda _: [TRIP]),
    Manoeuvre("turbine tripped", lambda _: [_TRIP_TURBINE]),
    Manoeuvre("injection started", lambda _: [TRIP, ("safety_injection", None)]),
    Manoeuvre("sound steam generator isolated", _isolate),
    Manoeuvre("coolant pumps stopped", lambda _: [TRIP, *STOP_PUMPS]),
    Manoeuvre("letdown isolated", lambda _: [_SHUT_LETDOWN]),
)
SCORED = (
    Manoeuvre(
        "steam lines isolated",
        lambda _: [TRIP, *SHUT_MSIVS],
        ("steam_break_inside", "steam_break_outside", "feed_line_break"),
    ),
    Manoeuvre(
        "main feed stopped",
        lambda _: [TRIP, ("afw_motor_pumps", "run"), ("main_feed_pumps", "stop")],
    ),
    Manoeuvre(
        "charging and letdown isolated",
        lambda _: [_SHUT_LETDOWN, ("charging_line", "shut")],
        ("charging",),
    ),
    Manoeuvre("cooldown by relief valves", lambda _: [TRIP, *_OPEN_RELIEFS]),
    Manoeuvre("sound loop shut down", lambda loop: [*_isolate(loop), (f"rcp_{loop}", "stop")]),
    Manoeuvre("turbine and two pumps tripped", lambda _: [_TRIP_TURBINE, TRIP, *STOP_PUMPS[:2]]),
)


@dataclass(frozen=True)
class Manoeuvred:
    """A run with an event and then a manoeuvre."""

    run: Run
    manoeuvre: str
    time: float


def pairings(for_training: bool = False) -> Iterator[tuple[str, Manoeuvre]]:
    """Events with the manoeuvres that are drawn for them. The first few vary in both."""
    for turn in range(for_training, len(SCORED), 2):
        for number, event in enumerate(EVENTS):
            manoeuvre = SCORED[(number - turn) % len(SCORED)]
            if event not in manoeuvre.usual_in:
                yield event, manoeuvre
    if for_training:
        yield from product(EVENTS, ROUTINE)


def simulate_manoeuvres(count: int, seed: int, for_training: bool = False) -> Iterator[Manoeuvred]:
    """Of `count` runs, those in which the manoeuvre had something left to change."""
    latest = _LATEST_TAUGHT_SECONDS if for_training else _LATEST_SCORED_SECONDS
    drawn = (
        (one, _draw(event, one, latest, np.random.default_rng([seed, number])))
        for number, (event, one) in enumerate(islice(cycle(pairings(for_training)), count))
    )
    while batch := list(islice(drawn, _RUNS_AT_ONCE)):
        runs = simulate([scenario for _, scenario in batch])
        for (manoeuvre, scenario), run in zip(batch, runs, strict=True):
            if _shows(scenario.action[-1], run):
                yield Manoeuvred(run, manoeuvre.name, scenario.action[0].at)


def _draw(event: str, manoeuvre: Manoeuvre, latest: int, random: np.random.Generator) -> Scenario:
    scenario = draw_scenario(event, random, Mix(after=latest + _SECONDS_TO_FOLLOW))
    (malfunction,) = scenario.malfunction
    sound = random.choice([loop for loop in LOOPS if loop != malfunction.chosen_location])
    first = malfunction.at + int(random.integers(_EARLIEST_SECONDS, latest))
    return scenario.with_commands(
        Action(control=control, value=value, at=first + number * _SECONDS_BETWEEN_MOVES)
        for number, (control, value) in enumerate(manoeuvre.moves(str(sound).lower()))
    )


def _shows(action: Action, run: Run) -> bool:
    """Tripping a plant that has already tripped is no test."""
    indication = simulated_controls().by_id[action.control].indications[0]
    shown = run.columns([indication])[int(action.at) : int(action.at) + _SECONDS_TO_SHOW]
    return len(np.unique(shown)) > 1
