import pytest
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError


@pytest.mark.parametrize(
    ("start", "options", "cause"),
    [
        ("pctran", [], "other sensors"),
        ("pwr3", ["--leave-out", "sgtr"], "already learned sgtr"),
    ],
)
def test_a_model_that_cannot_be_trained_further_is_refused(start, options, cause, tmp_path):
    output, start = tmp_path / "model.h5", load_plant(start).model_path
    arguments = ["rebuild", "pwr3", "-o", str(output), "--start-from", str(start), *options]
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not output.exists()
