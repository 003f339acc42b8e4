import re
import shutil
from fnmatch import filter as matches
from pathlib import Path

import numpy as np
import pytest

from npp_console.guidance.guide import Guide
from npp_console.guidance.ranking import matching, ranked
from npp_console.guidance.results import Observations
from npp_console.plant.catalog import load_plant
from npp_console.plant.controls import load_controls
from npp_console.plant.errors import InputError
from npp_console.plant.library import SITE_VARIABLE
from npp_console.plant.mimic import load_mimic
from npp_console.plant.procedures import Place, place_of
from npp_console.plant.signals import load_signals
from tests.guidance.watching import Watched, guided

MANUAL = (Path(__file__).parents[2] / "docs" / "procedures.md").read_text(encoding="utf-8")
PROCEDURE, SIGNALS, ALARMS, MIMIC = re.findall(r"```toml\n(.*?)```", MANUAL, flags=re.DOTALL)


@pytest.fixture
def handbook():
    return guided("pwr3")[2].handbook


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv(SITE_VARIABLE, str(tmp_path))
    return tmp_path


def fresh_guide(plant="pwr3"):
    return Guide(load_plant(plant), (), ["unknown"])


@pytest.mark.parametrize("plant_id", ["pctran", "pwr3"])
def test_every_procedure_that_can_be_named_exists(plant_id):
    guide = guided(plant_id)[2]
    procedures = guide.handbook.procedures
    assert set(guide.procedure_ids) == set(procedures)
    assert {path.procedure for _, path in guide.handbook.trees.paths} - {None} <= set(procedures)
    for procedure in procedures.values():
        assert procedure.generic
        assert all(place_of(target, procedures) for target in procedure.targets)


def test_a_sites_signals_are_laid_over_the_shipped_ones(site):
    (site / "rules").mkdir()
    (site / "rules" / "signals.toml").write_text('[symptoms]\ncooldown = "coldest_leg < 200"')
    assert load_signals(load_plant("pwr3")).definitions["cooldown"] == "coldest_leg < 200"
    assert "AOP-3" in fresh_guide().handbook.procedures


def test_every_step_can_be_reached(handbook):
    reached = [Place(id, procedure.steps[0].id) for id, procedure in handbook.procedures.items()]
    for place in reached:
        for obtained in True, False:
            following = handbook.next_place(place, obtained)
            reached += [following] if following and following not in reached else []
    assert set(reached) == set(handbook.places)


def test_steps_name_only_controls_and_checks_that_the_simulator_has(handbook):
    controls = load_controls(load_plant("pwr3")).by_id
    steps = [step for procedure in handbook.procedures.values() for step in procedure.steps]
    assert [each for step in steps for each in step.controls if not matches(controls, each)] == []
    assert not any(basis.lacks_signal for basis in handbook.checks.values())


def test_a_check_that_the_plant_cannot_make_is_unavailable(recorded):
    watched = Watched("pctran", recorded("SGATR/76"), "unknown")
    results = watched.results()
    assert watched.handbook.entry("AOP-6", results, 50).checks[0].finding == "unavailable"
    best, called_for = ranked(watched.handbook, results, 50)[0]
    assert (best.procedure.id, best.met, best.available, called_for) == ("AOP-1", 5, 5, True)


def test_quantities_are_written_in_the_users_units(handbook):
    text = "below {13.9 MPa} or {292 degC}"
    assert handbook.wording("SI").fill(text) == "below 13.9\xa0MPa or 292\xa0°C"
    assert handbook.wording("US").fill(text) == "below 2,016\xa0psia or 558\xa0°F"
    assert "139\xa0bar" in guided("pctran")[2].handbook.wording("SI").fill(text)


def test_search(handbook):
    assert matching(handbook.procedures, "e-1")[0].id == "E-1"
    assert [each.id for each in matching(handbook.procedures, "BLEED feed")] == ["FR-H.1"]


def test_a_site_replaces_a_procedure(site):
    (site / "AOP-9.toml").write_text(PROCEDURE, encoding="utf-8-sig", newline="\r\n")
    procedure = fresh_guide().handbook.procedures["AOP-9"]
    assert (procedure.generic, len(procedure.steps)) == (False, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"E-0"', '"E-0 step 40"', "AOP-9.toml: it leads to E-0 step 40"),
        ("pressurizer_level", "pressuriser_level", "AOP-9.toml: .*Did you mean pressurizer_level"),
        ("> 30", "> 30 %", "AOP-9.toml: .*unit after a number"),
        ('id = "AOP-9"', 'id = "AOP-90"', "name it AOP-90.toml"),
        ('id = "2"', 'id = "1"', "same id"),
    ],
)
def test_a_mistake_in_a_sites_file_is_named(site, old, new, message):
    (site / "AOP-9.toml").write_text(PROCEDURE.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        fresh_guide().start()


@pytest.mark.parametrize("files", [{}, {"signals": SIGNALS, "alarms": ALARMS}], ids=len)
def test_a_plant_needs_nothing_but_its_plant_file(tmp_path, files):
    shutil.copy(load_plant("pctran").path / "plant.toml", tmp_path)
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
    guide = fresh_guide(tmp_path)
    readings = np.full((9, len(guide.handbook.plant.tags)), 100.0)
    seen = Observations(readings, np.zeros((9, 0), dtype=bool), np.zeros(9, dtype=int))
    results, _ = guide.advance(seen, guide.start())
    assert guide.handbook.advice(results, 8).procedures == ()
    assert len(guide.handbook.alarms_at(results, 8)) == bool(files)
    assert guide.handbook.safety(results, 8)[4].colour == "unavailable"


def test_the_manuals_mimic_loads(tmp_path):
    shutil.copy(load_plant("pctran").path / "plant.toml", tmp_path)
    (tmp_path / "mimic.toml").write_text(MIMIC, encoding="utf-8")
    assert load_mimic(load_plant(tmp_path)).equipment[0].level == "LVPZ"
    (tmp_path / "mimic.toml").write_text(MIMIC.replace("LVPZ", "LVP"), encoding="utf-8")
    with pytest.raises(InputError, match="Did you mean 'LVPZ'"):
        load_mimic(load_plant(tmp_path))
