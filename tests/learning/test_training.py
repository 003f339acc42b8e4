import h5py
import numpy as np
import pytest
import torch

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.corpus import fit_scales, pooled
from npp_console.learning.examples import Example
from npp_console.learning.network import TrainableNetwork
from npp_console.learning.recurrence import recur
from npp_console.learning.settings import Settings
from npp_console.learning.simulated import simulated_examples
from npp_console.learning.training import fit_model
from npp_console.plant.definition import Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label
from npp_console.simulator.sampling import Mix

SENSORS = [Sensor(tag=f"S{index}", name=f"Sensor {index}", low=0, high=100) for index in range(6)]
DIRECTIONS = {"normal": [0] * 6, "rise": [1, 1, 1, 0, 1, 0], "fall": [-1, -1, 0, -1, -1, 0]}
QUICK = Settings(updates=2, width=16, lanes=8, chunk=20)


def example(event, size):
    response = 1 - np.exp(-np.arange(-10, 50).clip(0) / 5)
    readings = 50 + size * np.outer(response, DIRECTIONS[event])
    return Example(readings.astype(np.float32), Label(event, start=100))


def trained(start=None, events=DIRECTIONS, sizes=(10, 20, 30), **settings):
    examples = [example(event, size) for event in events for size in sizes]
    return fit_model(SENSORS, 10, examples, QUICK.model_copy(update=settings), start=start)


def leading_events(model):
    results = Pipeline(model).run(np.stack([example(event, 25).readings for event in DIRECTIONS]))
    return [model.classes[index] for index in results.probability[:, -1, :-1].argmax(axis=1)]


@pytest.mark.parametrize("repair", ["estimate", "decay"])
def test_a_short_training_tells_events_apart_and_survives_its_file(repair, tmp_path):
    trained(updates=90, polish=0.1, revisits=0.2, repair=repair, rate=0.03).save(
        tmp_path / "model.h5"
    )
    model = Model.load(tmp_path / "model.h5")
    assert leading_events(model) == list(DIRECTIONS)
    assert (model.decay is not None) == (repair == "decay")


def test_a_further_round_keeps_what_the_first_learned_and_which_runs_it_saw():
    first = trained(updates=90, rate=0.03)
    further = trained(first, sizes=(15,), width=32, components=4)
    assert leading_events(further) == list(DIRECTIONS) != leading_events(trained())
    assert not np.array_equal(further.classifier.output, first.classifier.output)
    assert further.classifier.output_bias == pytest.approx(first.classifier.output_bias, abs=0.1)
    assert first.seen < further.seen
    with pytest.raises(InputError, match="other events"):
        trained(first, events=("normal", "rise"))


def test_a_reading_is_rare_only_by_the_word_of_many_runs():
    spans, runs = Spans(SENSORS), [example("rise", 30)]
    few, many = (fit_scales(pooled(runs * n, spans, 10, 1), spans, 1).rarity for n in (20, 300))
    assert not few.any()
    usual, passed_through, never = many[0, [50, 43, 10]]
    assert usual < passed_through < never


def test_a_small_fault_stands_out_once_the_operating_point_is_allowed_for():
    loads = np.linspace(-30, 30, 60)[:, None]
    calm = Example((50 + loads * [1, 1, -1, 1, 0.5, 0]).astype(np.float32), Label("normal"))
    scales = fit_scales(pooled([calm], Spans(SENSORS), 10, 1), Spans(SENSORS), 1)
    sound = calm.readings[50][:, None] / 100 - scales.normal
    for offset, largest in ((sound, (0, 1)), (sound + 0.06 * np.eye(6)[:, :1], (4, 20))):
        unexplained = offset - scales.factors @ (scales.factor_weights @ offset)
        assert largest[0] <= np.abs(unexplained / scales.factor_spread).max() < largest[1]


@pytest.mark.parametrize("start", [0, 100])
def test_one_run_of_an_event_does_not_make_ordinary_noise_look_vast(start):
    run = Example(example("rise", 30).readings, Label("rise", start=start))
    scales = fit_scales(pooled([run], Spans(SENSORS), 10, 1), Spans(SENSORS), 1)
    assert scales.factor_spread.min() > 0.003


@pytest.mark.parametrize("steps", [1, 9])
def test_the_written_out_gradient_is_that_of_torchs_own_gru(steps):
    torch.manual_seed(0)
    gru, weights = torch.nn.GRU(5, 6), torch.randn(steps, 3, 6)
    inputs, hidden = torch.randn(steps, 3, 5).requires_grad_(), torch.randn(3, 6).requires_grad_()
    ours, theirs = (
        (
            memory,
            *torch.autograd.grad((memory * weights).sum(), [inputs, hidden, *gru.parameters()]),
        )
        for memory in (recur(gru, inputs, hidden), gru(inputs, hidden[None])[0])
    )
    torch.testing.assert_close(ours, theirs)


def test_an_events_odds_are_scaled_and_no_others():
    plain, scaled = (trained(event_odds=odds) for odds in ({}, {"rise": 0.1, "untaught": 5}))
    factors = np.exp(scaled.classifier.output_bias - plain.classifier.output_bias)[:4, 0]
    assert dict(zip(plain.classes, factors, strict=True)) == pytest.approx(
        {"normal": 1, "fall": 1, "rise": 0.1, "unknown": 1}, rel=1e-4
    )


def test_the_seed_decides_the_model():
    first, again, other = (trained(seed=seed).classifier.output for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("fading", [False, True])
def test_the_numpy_network_agrees_with_its_trainable_twin(fading):
    torch.manual_seed(0)
    network = TrainableNetwork(inputs=5, entry=7, width=6, head=4, outputs=3)
    given = [torch.randn(9, 5, 2), torch.randn(6, 2), *[torch.rand(9, 6, 2)] * fading]
    twins = network.twin()(*(tensor.numpy() for tensor in given))
    for expected, found in zip(network(*given), twins, strict=True):
        np.testing.assert_allclose(found, expected.detach(), atol=1e-5)


def test_a_model_file_without_ranges_or_an_envelope_still_diagnoses(tmp_path):
    model, readings = trained(), example("rise", 25).readings[None]
    model.save(tmp_path / "model.h5")
    with h5py.File(tmp_path / "model.h5", "a") as file:
        assert "envelope" not in file
        del file["ranges"]
    older = Model.load(tmp_path / "model.h5")
    np.testing.assert_array_equal(*(Pipeline(m).run(readings).diagnosis for m in (older, model)))


def test_a_damaged_or_newer_model_file_is_named(tmp_path):
    path = tmp_path / "model.h5"
    trained().save(path)
    with h5py.File(path, "r+") as file:
        file.attrs["format"] = 2
    with pytest.raises(InputError, match="newer release"):
        Model.load(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)


def test_a_plant_that_a_failed_channel_trips_is_normal_until_then_and_unknown_after():
    mix = Mix(events=("normal",), start=(100, 100), after=300, load_changes=0, failed_channels=1)
    examples = list(simulated_examples(["TRIP_BREAKERS"], 24, 0, mix))
    tripped = [one for one in examples if one.label.event == "unknown"]
    assert tripped
    assert all(one.readings.argmax() == one.label.start for one in tripped)
    assert not any(one.readings.any() for one in examples if one.label.event == "normal")
