"""When E-0 is named, what symptoms alone call for, and what guidance costs.

    python benchmarks/guidance.py NPPAD_FOLDER

No model takes part: nothing is ever flagged, and the verdict is `unknown` throughout.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import numpy as np
import polars as pl

from npp_console.guidance.guide import Guide
from npp_console.guidance.results import Observations
from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FAULT_KINDS, FaultSource, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise, NoiseSource
from npp_console.simulator.batch import simulate
from npp_console.simulator.sampling import Mix, draw_scenarios

SEED = 7
SIMULATED_RUNS = 192
# NPPAD's rod reactivity shows a trip up to a sample after the flux and the turbine do.
NPPAD_LAG = 10
NPPAD_EVENTS = {
    "LOCA": "loca",
    "LOCAC": "loca",
    "SGATR": "sgtr",
    "SGBTR": "sgtr",
    "SLBIC": "steam_break_inside",
    "SLBOC": "steam_break_outside",
    "FLB": "feed_line_break",
    "LLB": "letdown_line_break",
    "LR": "load_rejection",
    "TT": "load_rejection",
    "RW": "rod_withdrawal",
    "RI": "rod_insertion",
}


@dataclass(frozen=True)
class Case:
    event: str
    values: Floats
    trip: int | None
    """The first step with a trip or an injection."""


def _case(event: str, values: Floats, tripped: Floats) -> Case:
    return Case(event, values, int(tripped.argmax()) if tripped.any() else None)


def nppad_cases(root: Path, tags: Sequence[str]) -> Iterator[Case]:
    for path in sorted(root.glob("*/*.csv")):
        table = pl.read_csv(path, columns=list(tags), infer_schema=False).cast(pl.Float32)
        tripped = ((table["RHRD"] <= -6) | (table["WHPI"] > 0)).to_numpy()
        yield _case(NPPAD_EVENTS.get(path.parent.name, ""), table[list(tags)].to_numpy(), tripped)


def simulated_cases() -> Iterator[Case]:
    for run in simulate(draw_scenarios(SIMULATED_RUNS, SEED, Mix())):
        lamps = run.columns(["TRIP_DEMAND", "TRIP_BREAKERS", "SI_SIGNAL"])
        yield _case(run.label.event if run.label else "", run.values, lamps.max(axis=1))


def observe(
    folder: PlantFolder, case: Case, seed: int, noise: Noise, faults: int, dropped: Sequence[str]
) -> Observations:
    plant, random = folder.plant, np.random.default_rng((SEED, seed))
    source = FaultSource(plant.sensors)
    for index in random.choice(len(plant.tags), faults, replace=False):
        kind = FAULT_KINDS[random.integers(len(FAULT_KINDS))]
        source.add(SensorFault(tag=plant.tags[index], kind=kind, at=random.uniform(30, 600)))
    steps = len(case.values)
    failed = source.apply(case.values[None], np.arange(steps) * plant.step)
    readings = NoiseSource(noise, Spans(plant.sensors), SEED + seed).apply(failed)[0]
    readings[:, [plant.tags.index(tag) for tag in dropped]] = np.nan
    return Observations(readings, np.zeros((steps, 0), dtype=bool), np.zeros(steps, dtype=int))


def score(folder: PlantFolder, cases: list[Case], trip_tags: Sequence[str], lag: float) -> None:
    plant, guide = folder.plant, Guide(folder, (), ["unknown"])
    print(f"\n{plant.id}: {len(cases)} runs, {sum(c.trip is not None for c in cases)} with a trip")
    print("| Condition | Too early | Missed | Delay, s: 95 % / worst | Right AOP | Another AOP |")
    for name, noise, faults, dropped in (
        ("clean", Noise(), 0, ()),
        ("noise 5 %", Noise(relative=0.05), 0, ()),
        ("plant-like", PLANT_LIKE, 0, ()),
        ("3 faults", Noise(relative=0.01), 3, ()),
        ("3 faults, no trip indication", Noise(relative=0.01), 3, trip_tags),
    ):
        seen = [observe(folder, case, n, noise, faults, dropped) for n, case in enumerate(cases)]
        early = missed = right = other = 0
        delays = []
        for case, advice in zip(cases, guide.advise(seen), strict=True):
            leads = advice[:, 0] == guide.procedure_ids.index("E-0")
            if leads.any() and case.trip is not None:
                delays.append((leads.argmax() - case.trip) * plant.step)
            early += leads.any() and (case.trip is None or delays[-1] < -lag)
            missed += case.trip is not None and not leads.any()
            named = set(guide.named(np.unique(advice[~leads])))
            event = plant.event_by_id.get(case.event)
            wanted = set(event.at_power if event else ())
            right += bool(named & wanted)
            other += bool(named - wanted)
        delay = f"{np.percentile(delays, 95):.0f} / {max(delays):.0f}"
        print(f"| {name} | {early} | {missed} | {delay} | {right} | {other} |")


def time_costs(folder: PlantFolder, cases: list[Case]) -> None:
    seen = [observe(folder, case, n, PLANT_LIKE, 0, ()) for n, case in enumerate(cases)]
    marks = [process_time()]
    guide = Guide(folder, (), ["normal"])
    guide.advise(seen[:1])
    marks.append(process_time())
    guide.advise(seen)
    marks.append(process_time())
    state, run = guide.start(), seen[-1]
    marks.append(process_time())
    for step in range(len(run.readings)):
        one = slice(step, step + 1)
        sample = Observations(run.readings[one], run.flagged[one], run.diagnosis[one])
        _, state = guide.advance(sample, state)
    first, batch, library, live = np.diff([*marks, process_time()]) * 1000
    print(
        f"{folder.plant.id}: advice for a first file {first:.0f} ms, for each further one "
        f"{batch / len(seen):.1f} ms; loading the rest {library:.0f} ms; "
        f"a live sample {live / len(run.readings):.2f} ms"
    )


if __name__ == "__main__":
    pctran, pwr3 = load_plant("pctran"), load_plant("pwr3")
    recorded = list(nppad_cases(Path(sys.argv[1]), pctran.plant.tags))
    simulated = list(simulated_cases())
    time_costs(pctran, recorded)
    time_costs(pwr3, simulated)
    score(pctran, recorded, ["RHRD"], NPPAD_LAG)
    score(pwr3, simulated, ["TRIP_DEMAND", "TRIP_BREAKERS", "RODS_IN", "FIRST_OUT"], 0)
