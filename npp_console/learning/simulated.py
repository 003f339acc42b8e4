"""Simulated runs as labelled examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from npp_console.learning.examples import Example
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.runs.run import Label
from npp_console.simulator.batch import simulate
from npp_console.simulator.line_ups import is_line_up, is_upset
from npp_console.simulator.manoeuvres import simulate_manoeuvres
from npp_console.simulator.oddities import simulate_oddities
from npp_console.simulator.sampling import Mix, draw_scenarios, first_row_tripped
from npp_console.simulator.sequels import simulate_sequels

_PLANT_SECONDS_AT_ONCE = 1_000_000


def simulated_examples(
    tags: Sequence[str], count: int, seed: int, mix: Mix | None = None
) -> Iterator[Example]:
    """Random runs, made a batch at a time with the events in turn. A pair of events is unknown."""
    mix = mix or Mix()
    at_once = max(1, int(_PLANT_SECONDS_AT_ONCE / (mix.start[1] + mix.after)))
    for first in range(0, count, at_once):
        scenarios = draw_scenarios(min(at_once, count - first), seed, mix, first)
        for number, (scenario, run) in enumerate(zip(scenarios, simulate(scenarios), strict=True)):
            label = run.label or Label(NORMAL)
            parts = tuple(malfunction.event for malfunction in scenario.malfunction)
            truth = None
            if scenario.sensor_fault and run.truth is not None:
                truth = run.truth[:, [run.tags.index(tag) for tag in tags]]
            name = f"{' + '.join(parts) or NORMAL} {first + number}"
            lined_up = any(map(is_line_up, scenario.action))
            example = Example(run.columns(tags), label, name, truth, lined_up=lined_up)
            if len(parts) > 1:
                yield replace(example, label=Label(UNKNOWN, start=label.start), parts=parts)
            elif not parts and (upsets := [*filter(is_upset, scenario.action)]):
                yield replace(example, label=Label(UNKNOWN, start=upsets[0].at))
            elif not parts and (row := first_row_tripped(run)):
                yield from _before_and_after_trip(example, row, float(run.time[row]))
            else:
                yield example


def _before_and_after_trip(example: Example, row: int, time: float) -> Iterator[Example]:
    """A failed channel is no accident, but a plant that it has tripped is not normal either."""
    truth = None if example.truth is None else example.truth[:row]
    yield replace(example, readings=example.readings[:row], truth=truth)
    yield replace(example, label=Label(UNKNOWN, start=time))


def odd_examples(tags: Sequence[str], count: int, seed: int) -> Iterator[Example]:
    for number, (oddity, run) in enumerate(simulate_oddities(count, seed)):
        assert run.label is not None
        name = f"{run.label.event}, {oddity} {number}"
        yield Example(run.columns(tags), run.label, name, oddity=oddity)


def sequel_examples(tags: Sequence[str], count: int, seed: int) -> Iterator[Example]:
    for number, found in enumerate(simulate_sequels(count, seed)):
        assert found.run.label is not None
        # A run that leaves the simulator's valid range ends there.
        rows = min(len(found.run.time), len(found.first_alone.time))
        yield Example(
            found.run.columns(tags)[:rows],
            Label(UNKNOWN, start=found.run.label.start),
            f"{', then '.join(found.events)} {number}",
            parts=found.events,
            first_alone=found.first_alone.columns(tags)[:rows],
        )


@dataclass(frozen=True, kw_only=True)
class ManoeuvredExample(Example):
    manoeuvre: str
    seconds_into_event: float


def manoeuvred_examples(
    tags: Sequence[str], count: int, seed: int, for_training: bool = False
) -> Iterator[Example]:
    for number, found in enumerate(simulate_manoeuvres(count, seed, for_training)):
        label = found.run.label
        assert label is not None
        yield ManoeuvredExample(
            found.run.columns(tags),
            label,
            f"{label.event}, {found.manoeuvre} {number}",
            manoeuvre=found.manoeuvre,
            seconds_into_event=found.time - label.start,
        )
