from dataclasses import replace

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.learning.bounds import fit_openings, fit_residuals
from npp_console.learning.corpus import pooled
from npp_console.learning.simulated import simulated_examples
from npp_console.learning.stories import Storyteller, Weakness
from npp_console.learning.survey import weaknesses
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.simulator.sampling import Mix


@pytest.fixture(scope="module")
def model():
    return Model.load(load_plant("pwr3").model_path)


@pytest.fixture(scope="module")
def runs(model):
    mix = Mix(events=("normal", "sgtr", "sgtr"), after=400, load_changes_with_event=0)
    examples = simulated_examples(model.tags, 3, 0, mix)
    return pooled(examples, Spans(model.sensors), model.step, model.design.stride)


def surveyed(model, runs):
    return weaknesses(model, runs, np.random.default_rng(0))


def revisited(model, runs, found):
    teller = Storyteller(model.design, runs, 0, np.random.default_rng(0))
    teller.revisit(0.9, found)
    return [teller.tell() for _ in range(50)]


def test_the_run_that_looks_strange_is_found_and_retold_most(model, runs):
    normal, plain, other = runs
    readings = other.readings.copy()
    readings[other.onset :, ::9] = 0.5
    runs = [normal, plain, replace(other, readings=readings)]
    found = surveyed(model, runs)
    assert not found[: Weakness.MISTAKEN, 0].any()
    assert found[:, :2].max() < 0.1 < 0.5 < found[Weakness.STRANGE, 2]
    assert [story.source for story in revisited(model, runs, found)].count(2) > 35


def test_an_event_that_passes_for_normal_is_retold_as_under_way(model, runs):
    normal, plain, other = runs
    hidden = other.truth[:1].repeat(len(other.truth), axis=0)
    runs = [normal, plain, replace(other, readings=hidden, truth=hidden)]
    stories = revisited(model, runs, surveyed(model, runs))
    assert [(story.source, story.onset) for story in stories].count((2, 0)) > 35


def test_a_misnamed_run_is_retold_whole(model, runs):
    normal, plain, other = runs
    runs = [normal, plain, replace(other, label=replace(other.label, event="normal"))]
    found = surveyed(model, runs)
    assert found[Weakness.MISTAKEN, 2] > 0.9
    retold = [story for story in revisited(model, runs, found) if story.source == 2]
    assert sum(len(s.truth) - s.onset == len(other.truth) - other.onset for s in retold) > 35


@pytest.mark.parametrize("is_true", [True, False])
def test_blame_is_a_mistake_only_if_the_reading_is_true(model, runs, is_true):
    readings = runs[0].readings.copy()
    readings[40:, model.tags.index("THOT_A")] += 0.3
    run = replace(runs[0], readings=readings, truth=readings if is_true else runs[0].truth)
    assert (surveyed(model, [run])[Weakness.MISTAKEN, 0] > 0.5) == is_true


def test_an_event_is_held_to_its_residuals_only_by_the_word_of_many_runs(model, runs):
    row, sump = model.classes.index("sgtr"), model.tags.index("SUMP_L")
    few, many = fit_residuals(runs[1:] * 49, model), fit_residuals(runs[1:] * 50, model)
    assert (few.highest - few.lowest == 2).all()
    assert (np.delete(many.highest, row, axis=0) == 1).all()
    blank = np.where(np.arange(len(model.tags)) == sump, np.nan, runs[1].truth)
    lacking = fit_residuals([replace(runs[1], readings=blank, truth=blank)] * 100, model)
    assert lacking.highest[row, sump] == 1
    assert -0.02 < many.lowest[row, sump] < many.highest[row, sump] < 0.02


def test_an_events_opening_covers_its_own_runs_and_little_else(model, runs):
    model = replace(model, design=model.design.model_copy(update={"events": {"sgtr": ()}}))
    openings, sump = fit_openings(runs, model), model.tags.index("SUMP_L")
    assert -0.02 < openings.lowest[1, sump] < openings.highest[1, sump] < 0.02
    assert (openings.highest[[0, 2]] == 1).all()
