"""The arithmetic of the trends, which needs no window."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.plant.catalog import PlantFolder, built_in_ids, load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.trend_presets import load_trend_presets
from npp_console.ui.trends.envelope import Envelope
from npp_console.ui.trends.lanes import can_share
from npp_console.ui.trends.scales import ValueAxis
from npp_console.ui.trends.timeline import Timeline
from npp_console.ui.units import Units


@given(st.integers(0, 99), st.lists(st.integers(1, 5000), min_size=1, max_size=4))
def test_thinning_keeps_extremes_and_reads_nothing_later(seed, ends):
    values, time = np.random.default_rng(seed).normal(size=5000), np.arange(5000.0)
    envelope = Envelope()
    for end in ends:
        times, thinned = envelope.points(values.__getitem__, time, slice(0, end), 200)
        assert (thinned.min(), thinned.max()) == (values[:end].min(), values[:end].max())
        assert times.max() < end
        assert len(times) <= 300


@given(st.lists(st.tuples(st.integers(0, 4000), st.integers(1, 1000)), min_size=2, max_size=6))
def test_thinning_does_not_depend_on_what_was_shown_before(windows):
    values, time = np.random.default_rng(0).normal(size=5000), np.arange(5000.0)
    envelope = Envelope()
    for start, count in windows:
        asked = values.__getitem__, time, slice(start, start + count), 200
        np.testing.assert_array_equal(envelope.points(*asked), Envelope().points(*asked))


def test_thinning_keeps_a_long_gap_but_not_a_lone_one():
    values, time = np.ones(4000), np.arange(4000.0)
    values[100] = values[2000:2500] = np.nan
    times, thinned = Envelope().points(values.__getitem__, time, slice(0, 4000), 200)
    assert np.isnan(thinned).any()
    assert times[np.isnan(thinned)].min() >= 2000


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6), st.floats(1e-2, 100), st.integers(2, 6))
def test_an_axis_holds_its_data_with_distinct_labels_and_stays_put(lowest, extent, least, room):
    axis = ValueAxis(0, 0).fitted(lowest, lowest + extent, least)
    assert axis.low <= lowest <= lowest + extent <= axis.high
    assert axis.fitted(lowest, lowest + extent, least) == axis
    labels = [label for _, label in axis.ticks(room)]
    assert len(set(labels)) == len(labels) >= 2


def test_dragging_back_holds_the_axis_until_it_is_dragged_to_the_present():
    timeline = Timeline(span=100)
    timeline.pan(-300, now=1000)
    assert timeline.axis(1000) == timeline.axis(2000)
    timeline.pan(5000, now=2000)
    assert timeline.axis(3000).end >= 3000


def test_readings_are_worded_in_either_system():
    pressure = load_plant("pctran").plant.sensor_by_tag["P"]
    assert Units("SI").text(pressure, 155.04) == "155.0 bar"
    assert Units("US").text(pressure, 155.04) == "2,249 psia"
    assert Units("US").text(pressure, np.nan) == "—"
    assert Units("SI").difference(pressure, -0.001) == "0.0"


@pytest.mark.parametrize("plant_id", built_in_ids())
def test_every_event_has_a_preset_whose_strips_have_one_unit(plant_id):
    folder = load_plant(plant_id)
    presets, sensors = load_trend_presets(folder), folder.plant.sensor_by_tag
    assert set(presets.events) == set(folder.plant.event_by_id)
    for lanes in (presets.overview, *presets.events.values()):
        for lane in lanes:
            assert all(can_share(sensors[lane[0]], sensors[tag]) for tag in lane), lane


def test_the_manuals_presets_load(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "console.md").read_text(encoding="utf-8")
    (tmp_path / "trends.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    assert load_trend_presets(PlantFolder(load_plant("pctran").plant, tmp_path)).events["loca"]


def test_a_preset_with_a_mistyped_tag_names_it(tmp_path):
    (tmp_path / "trends.toml").write_text('overview = [["TAVGG"]]')
    with pytest.raises(InputError, match=r"trends\.toml.*TAVGG"):
        load_trend_presets(PlantFolder(load_plant("pctran").plant, tmp_path))
