"""Times one live sample through the whole pipeline, beside the papers' way of doing it.

python benchmarks/pipeline.py
"""

import statistics
import time
import warnings

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import IterativeImputer

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.examples import Example
from npp_console.learning.settings import Settings
from npp_console.learning.training import fit_model
from npp_console.plant.catalog import load_plant
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

SAMPLES, HOURS, WIDE = 300, 8, 2200


def median_milliseconds(work, samples):
    spent = []
    for sample in samples:
        started = time.perf_counter()
        work(sample)
        spent.append(time.perf_counter() - started)
    return 1000 * statistics.median(spent)


def noisy_steady_running(model, steps):
    normal = Spans(model.sensors).from_share(model.scales.normal[:, 0])
    noise = np.random.default_rng(1).normal(1, 0.01, (steps, len(normal)))
    readings = (normal * noise).astype(np.float32)
    readings[steps // 10 :, 0] = 0
    return readings


def ours(model, hours_before=0):
    pipeline, earlier = Pipeline(model), 1 + round(hours_before * 3600 / model.step)
    readings = noisy_steady_running(model, earlier + SAMPLES)
    _, state = pipeline.advance(readings[None, :earlier], pipeline.start())

    def advance(sample):
        nonlocal state
        _, state = pipeline.advance(sample[None, None], state)

    return median_milliseconds(advance, readings[earlier:])


def the_papers_way(model):
    """One round of MissForest for the failed sensor, then PCA and a GRU over 60 samples."""
    readings = noisy_steady_running(model, 2000)[:200]
    with_gaps = readings.copy()
    with_gaps[::10, 0] = np.nan
    imputer = IterativeImputer(RandomForestRegressor(100), max_iter=1, skip_complete=True)
    with warnings.catch_warnings(action="ignore"):
        imputer.fit(with_gaps)
    pca, gru, window = PCA(20).fit(readings), torch.nn.GRU(20, 100), readings[:60].copy()

    @torch.no_grad()
    def advance(sample):
        window[-1] = imputer.transform(sample[None])[0]
        gru(torch.from_numpy(pca.transform(window)))

    return median_milliseconds(advance, with_gaps[::10].repeat(3, axis=0))


def wide_model():
    """Of the usual layer sizes and barely trained, since its weights do not change its speed."""
    sensors = [Sensor(tag=f"S{index}", name="", low=0, high=100) for index in range(WIDE)]
    examples = [
        Example(np.full((60, WIDE), level, dtype=np.float32), Label(event))
        for event, level in (("normal", 50), ("rise", 60))
    ]
    return fit_model(sensors, 1, examples, Settings(updates=1, lanes=2, chunk=12))


def main():
    model = Model.load(load_plant("pctran").model_path)
    reference, fresh = the_papers_way(model), ours(model)
    print(f"one live sample, 36 sensors: {fresh:.2f} ms, {reference / fresh:.1f} times faster")
    print(f"  MissForest, PCA and GRU: {reference:.1f} ms")
    print(f"  after {HOURS} hours: {ours(model, HOURS):.2f} ms")
    print(f"one live sample, {WIDE} sensors: {ours(wide_model()):.2f} ms")


if __name__ == "__main__":
    main()
