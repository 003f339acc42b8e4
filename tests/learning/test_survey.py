from dataclasses import replace

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.learning.corpus import pooled
from npp_console.learning.simulated import simulated_examples
from npp_console.learning.stories import Storyteller
from npp_console.learning.survey import strangeness
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.simulator.sampling import Mix


def test_the_run_that_looks_strange_is_found_and_retold_most():
    model = Model.load(load_plant("pwr3").model_path)
    mix = Mix(events=("normal", "sgtr", "sgtr"), after=150, load_changes_with_event=0)
    examples = simulated_examples(model.tags, 3, 0, mix)
    normal, plain, other = pooled(examples, Spans(model.sensors), model.step, model.design.stride)
    readings = other.readings.copy()
    readings[other.onset :, ::9] = 0.5
    runs = [normal, plain, replace(other, readings=readings)]
    found = strangeness(model, runs)
    assert found[0] == 0
    assert found[1] < 0.1 < 0.5 < found[2]
    teller = Storyteller(model.design, runs, 0, np.random.default_rng(0))
    teller.revisit(0.9, found)
    assert [teller.tell().source for _ in range(50)].count(2) > 35
