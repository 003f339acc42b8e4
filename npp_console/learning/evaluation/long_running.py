"""Hours of normal running with load changes, simulated and diagnosed a block at a time."""

import numpy as np
import polars as pl

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.evaluation.scoring import Progress
from npp_console.learning.evaluation.splits import series_seed
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.simulator.sampling import Mix, draw_scenarios
from npp_console.simulator.simulation import Simulation

HOURS = 8.0
_RUNS = 64
_BLOCK_SECONDS = 900
_FIRST_CHANGE_SECONDS = (60.0, 60.0)


def score_long_running(model: Model, hours: float, seed: int, progress: Progress) -> pl.DataFrame:
    """A row for each run."""
    seconds = round(hours * 3600)
    mix = Mix((NORMAL,), _FIRST_CHANGE_SECONDS, seconds, noise="plant-like", load_changes=1.0)
    simulation = Simulation(draw_scenarios(_RUNS, series_seed("long", seed), mix))
    columns = [simulation.tags.index(tag) for tag in model.tags]
    pipeline = Pipeline(model)
    state = pipeline.start(_RUNS)
    steps = np.zeros((_RUNS, len(model.verdicts)), dtype=int)
    flagged = np.zeros(_RUNS, dtype=bool)
    while simulation.time < seconds:
        progress(f"Normal running: {simulation.time / 3600:g} of {hours:g} hours")
        block = simulation.advance(min(_BLOCK_SECONDS, seconds - simulation.time))
        results, state = pipeline.advance(block.readings[..., columns], state)
        steps += (results.diagnosis[..., None] == np.arange(len(model.verdicts))).sum(axis=1)
        flagged |= results.flagged.any(axis=(1, 2))
    events = [model.verdicts.index(event) for event in model.design.events]
    return pl.DataFrame(
        {
            "run": np.arange(_RUNS),
            "case": f"{hours:g} hours, plant-like",
            "named_event": steps[:, events].any(axis=1),
            "said_unknown": steps[:, model.verdicts.index(UNKNOWN)] > 0,
            "flagged": flagged,
            "doubting_steps": seconds - steps[:, model.verdicts.index(NORMAL)],
            "steps": seconds,
        }
    )
