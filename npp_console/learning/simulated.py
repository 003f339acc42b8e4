"""Simulated runs as labelled examples."""

from collections.abc import Iterator, Sequence

from npp_console.learning.examples import Example
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.runs.run import Label
from npp_console.simulator.batch import simulate
from npp_console.simulator.sampling import Mix, draw_scenarios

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
            if len(parts) > 1:
                yield Example(
                    run.columns(tags), Label(UNKNOWN, start=label.start), name, truth, parts
                )
            else:
                yield Example(run.columns(tags), label, name, truth)
