import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.diagnosis.filters import FILTER_KINDS, Filter, smooth
from npp_console.learning.evaluation import Report
from npp_console.learning.evaluation.recurrent import Schedule, train
from npp_console.learning.evaluation.report import OURS
from npp_console.learning.evaluation.window_networks import WindowNetworks
from npp_console.learning.studies.noise.smoothing import Smoother
from npp_console.learning.studies.sensor_faults.imputation import Imputer
from npp_console.learning.studies.sensor_faults.networks import AccidentClassifier
from npp_console.plant.errors import InputError

SMOOTHERS = st.builds(
    Smoother, st.sampled_from(FILTER_KINDS), st.sampled_from([5, 7, 9]), st.booleans()
)


def study(name, folder, *options):
    arguments = ["study", name, "--quick", "-o", str(folder), *options]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    return Report.model_validate_json((folder / "report.json").read_bytes())


def assert_complete(report, folder):
    assert all([*table.rows][-1].startswith(OURS) for table in report.tables.values())
    assert {path.stem for path in folder.glob("*.png")} == {*report.figures}
    assert "quick run" in (folder / "report.md").read_text(encoding="utf-8")


def test_the_noise_study_fills_its_tables_and_can_renew_its_last_rows(tmp_path):
    report = study("noise", tmp_path)
    assert_complete(report, tmp_path)
    assert len(report.tables["combined"].rows) == 27 + 1
    assert report.tables["combined"].rows["1 % / 50 / 0.5"]["3 %"].published == 85.16
    # Averaging nine samples leaves about a third of the noise.
    degree = report.tables["degrees"].rows["Moving average, 9 s, centred"]["5 %"]
    assert 1.4 < degree.value < 2.3

    stale = report.model_copy(deep=True)
    stale.tables["best"].rows[OURS] = {}
    (tmp_path / "report.json").write_text(stale.model_dump_json(), encoding="utf-8")
    assert study("noise", tmp_path, "--last-row") == report
    with pytest.raises(InputError, match="already exists"):
        study("noise", tmp_path)
    with pytest.raises(InputError, match="does not hold a quick run of the study 'sensor-faults'"):
        study("sensor-faults", tmp_path, "--last-row")


def test_the_sensor_fault_study_tries_every_failure_under_every_treatment(tmp_path):
    report = study("sensor-faults", tmp_path)
    assert_complete(report, tmp_path)
    rows = report.tables["sensors"].rows
    assert [*rows] == ["No treatment", "GRU-D", "MissForest", "MICE", OURS]
    assert {row["Total"].count for row in rows.values()} == {5 * 7 * 5}
    assert rows["GRU-D"]["Total"].published == 96.75


@given(SMOOTHERS)
def test_a_centred_filter_keeps_a_ramp_and_a_causal_one_is_the_pipelines(smoother):
    ramp = np.arange(30, dtype=np.float32)[None, :, None]
    if smoother.is_centred:
        assert smoother(ramp)[0, 4:-4] == pytest.approx(ramp[0, 4:-4], abs=1e-4)
    else:
        weights = Filter(kind=smoother.kind, seconds=smoother.width).weights(1)
        expected, _ = smooth(weights, ramp[0] ** 2, np.full((len(weights) - 1, 1), np.nan))
        assert smoother(ramp**2)[0] == pytest.approx(expected, abs=1e-3)


def test_networks_trained_together_each_learn_their_own_set():
    rng = np.random.default_rng(0)
    classes = np.arange(80) % 2
    windows = rng.normal(0, 0.1, (80, 4, 3)) + classes[:, None, None]
    networks = WindowNetworks(2, 6, [0, 0.3], Schedule(epochs=8, rate=0.05))
    networks.fit([windows, 1 - windows], classes, np.arange(80), seed=0)
    accuracies = (networks.predict(windows).argmax(axis=2) == classes).mean(axis=1)
    assert accuracies.tolist() == [1, 1, 0, 0]


def test_each_member_ends_at_its_own_best_epoch():
    members = torch.nn.ParameterList([torch.zeros(2, 1)])
    best = torch.tensor([0.3, 0.7])
    train(
        members,
        samples=1,
        loss=lambda _: -members[0][:, 0],
        validation_loss=lambda: (members[0][:, 0] - best).abs(),
        schedule=Schedule(rate=0.1, patience=2),
    )
    assert members[0].flatten().tolist() == pytest.approx(best.tolist(), abs=1e-4)


@pytest.fixture
def twins():
    """Two accidents, each shown equally by two sensors."""
    classes = np.arange(24) // 12
    levels = classes[:, None, None] + np.random.default_rng(0).normal(0, 0.05, (24, 8, 1))
    runs = np.repeat(levels, 2, axis=2).astype(np.float32)
    lost = runs.copy()
    lost[..., 0] = np.nan
    return runs, lost, classes


@pytest.mark.parametrize("trees", [5, None])
def test_imputation_restores_a_sensor_from_its_twin(twins, trees):
    runs, lost, _ = twins
    assert Imputer(runs, np.array([0]), 300, trees, seed=0).filled(lost) == pytest.approx(
        runs, abs=0.1
    )


def test_gru_d_diagnoses_without_a_sensor(twins):
    runs, lost, classes = twins
    network = AccidentClassifier(runs, classes, Schedule(epochs=15, rate=0.03), 0, np.array([0]))
    assert np.array_equal(network.probability(lost)[:, -1].argmax(axis=1), classes)
