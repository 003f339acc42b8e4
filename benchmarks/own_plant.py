"""Trains a plant on raw dumps made from the simulator, and scores it on runs that it never saw.

    python benchmarks/own_plant.py SCRATCH_FOLDER

The dumps have the shape of those of KAERI's Compact Nuclear Simulator. The runs that are scored
have sizes of their own, and their noise is put on every column but the time, lamps included.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
from scipy.signal import lfilter

from npp_console.simulator.batch import simulate
from npp_console.simulator.events import EVENTS
from npp_console.simulator.scenario import Malfunction, Scenario

COMMAND = [sys.executable, "-c", "from npp_console.cli.main import main; main()"]
COLUMNS = 2200
TICK = 0.2
FIRST_TICKS = {
    "normal": 5,
    "loca": 155,
    "sgtr": 305,
    "steam_break_inside": 205,
    "steam_break_outside": 255,
}
TRAINING_RUNS, UNSEEN_RUNS = 24, 20
NOISE = 0.03


def scenarios(count, rng):
    """Sizes are spread on a log scale, up from the smallest that an attentive crew would notice."""
    for event in FIRST_TICKS:
        for _ in range(count):
            malfunctions = ()
            if event in EVENTS:
                mode = EVENTS[event].modes[0]
                size = float(np.exp(rng.uniform(*np.log(mode.size.usual))))
                location = str(rng.choice(mode.locations)) if mode.locations else None
                malfunctions = (Malfunction(event=event, size=size, location=location),)
            yield event, Scenario(plant="pwr3", duration=122, noise=0, malfunction=malfunctions)


def dump(event, scenario, run, rng):
    """A run's true values among the internals, copies, lamps, clocks and constants of a dump."""
    ticks = np.cumsum(rng.integers(1, 5, 700))
    ticks = ticks[ticks * TICK <= min(rng.uniform(90, 120), run.time[-1])]
    seconds, rows = ticks * TICK, len(ticks)
    ticks = ticks + FIRST_TICKS[event]
    first = run.truth[0].astype(float)
    size = np.maximum(np.abs(first), 1)
    change = (run.truth - first) / size

    def sampled(values):
        return np.column_stack([np.interp(seconds, run.time, column) for column in values.T])

    same = np.random.default_rng(0)
    count = len(run.tags)
    picks = same.integers(count, size=(3, 400))
    lagged = lfilter([0.2], [1, -0.8], change, axis=0)
    mixed = 1 + np.tanh(lagged[:, picks[0]]) * same.uniform(0, 0.5, 400)
    mixed += np.tanh(change[:, picks[1]]) * same.uniform(-0.2, 0.2, 400)
    measured = sampled(run.truth) * (1 + 1e-6 * rng.standard_normal((rows, count)))
    is_lamp = np.isin(run.truth, (0, 1)).all(axis=0) & np.isin(first, (0, 1))
    measured[:, is_lamp] = run.truth[seconds.astype(int)][:, is_lamp]
    opening = scenario.malfunction[0].size if scenario.malfunction else 0.0
    is_event = np.array([event == name for name in FIRST_TICKS][1:], dtype=float)
    clock = ticks * TICK
    groups = {
        "ZINST": measured,
        "UINT": sampled(mixed * 10 ** same.uniform(-3, 7, 400)),
        "ZCOPY": measured[:, picks[2, :200]] * same.choice([1, 1e5, 0.01], 200),
        "KBCDO": (measured[:, picks[2, 200:230]] * 10).round(),
        "KLAMPO": sampled(np.abs(change[:, picks[2]])) > 10 ** same.uniform(-2.5, 1, 400),
        "KMALF": np.tile([*is_event, opening], (rows, 1)),
        "WBREAK": np.outer(opening * np.exp(-seconds / 200), is_event),
        "TCLOCK": np.column_stack(
            [clock, clock // 1 % 60, clock // 60, ticks % 5, np.arange(rows)]
        ),
        "BURNUP": (4000 + 0.01 * clock)[:, None],
        "XJUNK": rng.random((rows, 6)) * [1e-38, 1e-41, 1e30, 1e-9, 1, 1e4],
    }
    constants = COLUMNS - 2 - sum(group.shape[1] for group in groups.values())
    levels = same.choice([0, 0, 0, 1, 228, 0.0065, 1e5], constants)
    groups["KCONST"] = np.tile(levels, (rows, 1))
    names = [f"{stem}{n + 1}" for stem, group in groups.items() for n in range(group.shape[1])]
    return ticks, names, np.hstack(list(groups.values())).astype(np.float32)


def write(path, ticks, names, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    table = pl.DataFrame(values, names, orient="row")
    table.insert_column(0, pl.Series("#SYMBOL NAME", np.zeros(len(ticks), dtype=int)))
    table.insert_column(700, pl.Series("KCNTOMS", ticks)).write_csv(path)


def make_data(folder):
    rng = np.random.default_rng(1)
    for part, count in (("training", TRAINING_RUNS), ("clean", UNSEEN_RUNS)):
        drawn = list(scenarios(count, rng))
        runs = simulate([scenario for _, scenario in drawn])
        for number, ((event, scenario), run) in enumerate(zip(drawn, runs, strict=True)):
            ticks, names, values = dump(event, scenario, run, rng)
            write(folder / part / event / f"{number}.csv", ticks, names, values)
            if part == "clean":
                noisy = values * (1 + NOISE * rng.standard_normal(values.shape, dtype=np.float32))
                write(folder / "noisy" / event / f"{number}.csv", ticks, names, noisy)


def train(folder):
    options = ["-o", folder / "plant", "--time", "KCNTOMS", "--time-scale", str(TICK), "--force"]
    started = time.monotonic()
    subprocess.run([*COMMAND, "train", folder / "training", *options], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"\nTraining: {time.monotonic() - started:.0f} s, {used.ru_utime + used.ru_stime:.0f} s "
        f"of processor, {used.ru_maxrss / 1024:.0f} MB"
    )


def score(folder, part):
    paths = sorted((folder / part).glob("*/*.csv"))
    command = [*COMMAND, "diagnose", "--plant", folder / "plant", "--json", *paths]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    right = wrong = flagged = 0
    for path, result in zip(paths, map(json.loads, lines), strict=True):
        event = path.parent.name
        named = {entry["diagnosis"] for entry in result["timeline"]} & FIRST_TICKS.keys()
        right += result["diagnosis"] == event
        wrong += bool(named - {event, "normal"})
        flagged += bool(result["faulty_sensors"])
        if result["diagnosis"] != event:
            print(f"  {event}/{path.name} ended as {result['diagnosis']}")
    print(f"{part}: {right} of {len(paths)} right, {wrong} with wrong advice, {flagged} flagged")


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    if not (scratch / "noisy").exists():
        make_data(scratch)
    train(scratch)
    score(scratch, "clean")
    score(scratch, "noisy")
